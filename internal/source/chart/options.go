package chart

// Options are what the bridge gives its own plugins, as their JSON options. kustomize gets Access alone.
type Options struct {
	Access
	Reference
	Values map[string]any
	// ReleaseName may be empty.
	ReleaseName string
	SkipCRDs    bool
}
