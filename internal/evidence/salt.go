package evidence

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Salt makes digests that can be compared within one run, and cannot be guessed from afterwards. It is never saved.
type Salt []byte

// NewSalt returns a random salt.
func NewSalt() Salt { return Salt(rand.Text()) }

// Digest stands in for a value that came from JSON.
func (s Salt) Digest(value any) string {
	mac := hmac.New(sha256.New, s)
	_ = json.NewEncoder(mac).Encode(value) // What came from JSON goes back.
	return hex.EncodeToString(mac.Sum(nil)[:8])
}
