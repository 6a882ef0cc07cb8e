package kube

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Status returns the Status that the server sent for an error, and whether it sent one.
func Status(err error) (metav1.Status, bool) {
	if refusal, is := errors.AsType[*apierrors.StatusError](err); is {
		return refusal.Status(), true
	}
	return metav1.Status{}, false
}

// Causes returns those that the server gave for an error.
func Causes(err error) []metav1.StatusCause {
	status, _ := Status(err)
	return cmp.Or(status.Details, &metav1.StatusDetails{}).Causes
}

// denial is how the server words a refusal by RBAC, which has the same reason as one by a quota or a policy.
var denial = regexp.MustCompile(`User ".*" cannot \w+ resource "`)

// IsDenied reports that the caller has no right to make a request.
func IsDenied(err error) bool {
	status, _ := Status(err)
	return apierrors.IsForbidden(err) && denial.MatchString(status.Message)
}

// isAbsent reports whether the server itself says that this very object does
// not exist. Any other 404, such as a proxy's, proves nothing.
func isAbsent(err error, ref object.Ref) bool {
	status, _ := Status(err)
	return apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) &&
		status.Details != nil && status.Details.Name == ref.Name
}

// reword adds a remedy to the refusals that would mislead.
func reword(request *rest.Request, err error) error {
	server := request.URL().Scheme + "://" + request.URL().Host
	switch status, _ := Status(err); {
	case apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err):
		// The API server answers so for a path that it does not serve, but so may a proxy in front of it.
		return reworded{fmt.Sprintf("%s has no page %s; %s", server, request.URL().Path, checkAddress), err}
	case apierrors.IsForbidden(err) && strings.Contains(status.Message, `User "system:anonymous" cannot`):
		return fmt.Errorf("%w; %s has received no credentials that it accepts; %s", err, server, renew)
	default:
		return WithoutURL(err)
	}
}

type reworded struct {
	text  string
	cause error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

// Conflicts returns the fields that an apply could not take from their owners.
func Conflicts(err error) (fields []string) {
	for _, cause := range Causes(err) {
		if cause.Type == metav1.CauseTypeFieldManagerConflict {
			fields = append(fields, cause.Field)
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// ErrAbsent is in the error that Explain gives for an object that does not exist.
var ErrAbsent = errors.New("not found")

func notFound(ref object.Ref) error { return fmt.Errorf("%s %w", ref, ErrAbsent) }

// withoutPatchedObject cuts the patched object out of the server's refusal of a patch.
// It is long, and holds all of a Secret's values.
func withoutPatchedObject(err error) error {
	status, _ := Status(err)
	if status.Details == nil || len(status.Details.Causes) != 1 || status.Details.Causes[0].Field != "patch" {
		return err
	}
	message := strings.TrimPrefix(status.Details.Causes[0].Message, "Invalid value: ")
	patched, _ := strconv.QuotedPrefix(message)
	status.Message, status.Details = "the patch is invalid", nil
	if patched != "" {
		status.Message += message[len(patched):]
	}
	return &apierrors.StatusError{ErrStatus: status}
}

// Explain adds the object and the step to an error, which may be nil.
func Explain(ref object.Ref, step string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrOutcomeUnknown):
		return fmt.Errorf("%s: %s: %w", ref, step, err)
	case isAbsent(err, ref):
		return notFound(ref)
	case apierrors.IsAlreadyExists(err):
		return fmt.Errorf("%s already exists", ref)
	default:
		return fmt.Errorf("%s: %s: %w", ref, step, WithStatus(err))
	}
}

// ExplainList adds the resource to the error of a list, which may be nil.
func ExplainList(r Resource, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("list %s: %w", r.Plural, WithStatus(err))
}

// WithStatus adds the HTTP status to a refusal, since callers of saltext-kubernetes match on that.
func WithStatus(err error) error {
	if status, isRefusal := Status(err); isRefusal && status.Code < http.StatusInternalServerError && !IsOutage(err) {
		return fmt.Errorf("%w (%s)", err, statusLine(int(status.Code)))
	}
	return WithoutURL(err)
}
