package actions

import (
	"errors"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestOnlyAMisfitOfTheSchemaExcusesAFixturesObject(t *testing.T) {
	byPolicy := apierrors.NewInvalid(schema.GroupKind{}, "a", field.ErrorList{field.Forbidden(nil, "policy denied request")})
	byPolicy.ErrStatus.Details.Causes[0].Field = ""
	for answer, want := range map[error]bool{
		apierrors.NewInvalid(schema.GroupKind{}, "a", field.ErrorList{field.Required(field.NewPath("spec", "new"), "")}): true,
		errors.New("failed to create typed patch object: .spec.old: field not declared in schema"):                       true,
		apierrors.NewInternalError(errors.New("failed calling webhook")):                                                 false,
		apierrors.NewForbidden(schema.GroupResource{}, "a", errors.New("exceeded quota")):                                false,
		byPolicy: false,
	} {
		if got := isSchemaMismatch(answer); got != want {
			t.Errorf("isSchemaMismatch(%v) is %t", answer, got)
		}
	}
}
