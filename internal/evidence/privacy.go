package evidence

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
)

// Quote is text from outside Switchback: a server's answer, a program's output, or an error that may hold either.
// It can repeat anything that a user wrote, so it is published only after Screen.
type Quote string

// QuoteOf is empty for a nil error.
func QuoteOf(err error) Quote {
	if err == nil {
		return ""
	}
	return Quote(err.Error())
}

// Screen passes every Quote of a run through a filter, and with them the texts of the run's summary that may hold one.
func (r *Run) Screen(filter func(string) string) {
	r.Failure = filter(r.Failure)
	for i := range r.Notes {
		r.Notes[i] = filter(r.Notes[i])
	}
	screen(reflect.ValueOf(r), filter)
}

var quoteType = reflect.TypeFor[Quote]()

// screen goes by type, so that a new field cannot be forgotten. It writes only what changes, since runs may share a twin.
func screen(value reflect.Value, filter func(string) string) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == quoteType && value.Len() > 0 {
			if screened := filter(value.String()); screened != value.String() {
				value.SetString(screened)
			}
		}
	case reflect.Pointer:
		screen(value.Elem(), filter)
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanSet() {
				screen(field, filter)
			}
		}
	case reflect.Slice:
		for i := range value.Len() {
			screen(value.Index(i), filter)
		}
	case reflect.Map:
		for key, stored := range value.Seq2() {
			changed := reflect.New(stored.Type()).Elem()
			changed.Set(stored)
			if screen(changed, filter); !changed.Equal(stored) {
				value.SetMapIndex(key, changed)
			}
		}
	default:
	}
}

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
