package salt

// An Outcome is what a state's handler returns. With an error beside it the
// state fails, and Changes says what was done before that.
type Outcome struct {
	Comment string
	Changes map[string]any
	// Undecided says that a preview cannot tell whether the state would succeed.
	Undecided bool
}

// result derives a state's result: true, false or None. So no state can claim success for a mere prediction.
func (o Outcome) result(dryRun bool, err error) (result any, comment string) {
	switch {
	case err != nil:
		return false, err.Error()
	case dryRun && (len(o.Changes) > 0 || o.Undecided):
		return nil, o.Comment
	default:
		return true, o.Comment
	}
}
