package kube

import (
	"context"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	// ListFrom is the number of objects of one kind and namespace from which one list is cheaper than a request for each.
	ListFrom = 5
	// A list is cut off at listFactor times that number plus listSlack, so that
	// a few objects among very many others do not pay for them all.
	listFactor, listSlack = 3, 50
	// objectsPerRead is about how many objects of a list cost as much as one request. A collection is not listed again
	// until enough has been read from it to pay for its last list, or a run of changes would list it for each.
	objectsPerRead = 10

	// withoutRecords keeps the many large Secrets of apps and releases out of the way of other Secrets.
	withoutRecords = "type!=salt-k8s-bridge/app,type!=salt-k8s-bridge/app-set,type!=salt-k8s-bridge/release," +
		"type!=helm.sh/release.v1"
)

func listLimit(wanted int) int { return listFactor*wanted + listSlack }

type collectionKey struct {
	*connection
	Resource
	ListOptions
}

// A collection is what one list would return, and how the states of a job have asked for parts of it.
type collection struct {
	mu sync.Mutex
	// latest has what the latest reader asked for, and earlier what the one before it did.
	latest, earlier demand
	// debt is the number of reads that have yet to pay for the last list.
	debt         int
	isUnlistable bool
	list         *sharedReply[namedList]
}

type demand struct {
	moment
	reader *reader
	names  map[string]bool
}

// A namedList is the first page of a list.
type namedList struct {
	byName     map[string]object.Object
	isComplete bool
}

func (c *Client) firstPage(ctx context.Context, r Resource, opts ListOptions, limit int) (namedList, error) {
	items, metadata, err := c.page(ctx, r, opts, limit, "")
	list := namedList{make(map[string]object.Object, len(items)), err == nil && metadata.Text("continue") == ""}
	for _, item := range items {
		list.byName[item.Ref().Name] = item
	}
	return list, err
}

// note records a reader's request, and returns how many such names all readers are likely to ask for. That is 0 unless
// an earlier reader has just asked for others, so a state on its own, or after a write, reads only its own objects.
func (col *collection) note(shared *sharedReads, r *reader, names []string) (wanted int) {
	if col.latest.reader != r {
		col.earlier, col.latest = col.latest, demand{reader: r, names: map[string]bool{}}
	}
	col.latest.moment, col.debt = shared.now(), col.debt-len(names)
	isOther := false
	for _, name := range names {
		col.latest.names[name], isOther = true, isOther || !col.earlier.names[name]
	}
	if !isOther || !shared.isCurrent(col.earlier.moment) {
		return 0
	}
	return r.alike * max(len(col.latest.names), len(col.earlier.names))
}

// sharedList returns a list that may have what some names stand for, or nil. Each name is for about size objects.
func (c *Client) sharedList(
	ctx context.Context, by *reader, r Resource, opts ListOptions, size int, names ...string,
) *sharedReply[namedList] {
	if !by.mayShare() || r.Namespaced && opts.Namespace == "" {
		return nil
	}
	known, _ := c.shared.collections.LoadOrStore(collectionKey{c.connection, r, opts}, &collection{})
	col := known.(*collection)
	col.mu.Lock()
	defer col.mu.Unlock()
	switch wanted := col.note(c.shared, by, names); {
	case col.list != nil && c.shared.isCurrent(col.list.moment):
		return col.list
	case wanted < ListFrom || col.debt > 0 || col.isUnlistable:
		return nil
	default:
		list, err := fetchShared(ctx, c.shared, func(ctx context.Context) (namedList, error) {
			return c.firstPage(WithoutWebhookRetries(ctx), r, opts, listLimit(wanted*size))
		})
		// Listing may be forbidden where getting is not. Any other error is for the single read to report.
		if col.isUnlistable = err != nil; col.isUnlistable {
			return nil
		}
		col.list, col.debt = list, len(list.value.byName)/objectsPerRead
		time.AfterFunc(maxSharedAge, func() { col.drop(list) })
		return list
	}
}

// drop frees the memory of a list that is too old.
func (col *collection) drop(list *sharedReply[namedList]) {
	col.mu.Lock()
	defer col.mu.Unlock()
	if col.list == list {
		col.list = nil
	}
}

// getShared returns those of some objects that a shared list settles. An absent one is nil. Unless secretType is "", a
// Secret of any other type counts as absent.
func (c *Client) getShared(
	ctx context.Context, r Resource, namespace, secretType string, names ...string,
) map[string]object.Object {
	opts, provesAbsence := ListOptions{Namespace: namespace}, true
	if secretType != "" {
		opts.FieldSelector = "type=" + secretType
	} else if r.GroupKind() == Secrets.GroupKind() {
		opts.FieldSelector, provesAbsence = withoutRecords, false
	}
	by := c.shared.reader.Load()
	list := c.sharedList(ctx, by, r, opts, 1, names...)
	if list == nil {
		return nil
	}
	found := c.pick(namedList{list.value.byName, list.value.isComplete && provesAbsence}, r, namespace, names)
	if len(found) == 0 || !list.use(ctx, by) {
		return nil
	}
	for name, live := range found {
		if live != nil {
			found[name] = live.Copy()
		}
	}
	return found
}

// pick returns the objects that a list settles. It leaves a malformed name to the request that will refuse it.
func (c *Client) pick(list namedList, r Resource, namespace string, names []string) map[string]object.Object {
	found := make(map[string]object.Object, len(names))
	for _, name := range names {
		live := list.byName[name]
		if live != nil || list.isComplete && c.member(http.MethodGet, r, r.Ref(namespace, name)).Error() == nil {
			found[name] = live
			c.learn(live)
		}
	}
	return found
}

// GetMany reads objects of one kind and namespace with one list, as far as it can. The result has nil for an object
// that is absent, and lacks those that it cannot tell of. Listing may be forbidden where getting is not, so only an
// outage is an error.
func (c *Client) GetMany(
	ctx context.Context, r Resource, namespace string, names []string,
) (map[string]object.Object, error) {
	if found := c.getShared(ctx, r, namespace, "", names...); found != nil {
		return found, nil
	}
	list, err := c.firstPage(ctx, r, ListOptions{Namespace: namespace}, listLimit(len(names)))
	if IsOutage(err) {
		return nil, err
	}
	return c.pick(list, r, namespace, names), nil
}

// ListShared returns those of a namespace's objects that have some labels, if a shared list of all that have the
// labels of among settles that. There are usually up to size of them.
func (c *Client) ListShared(
	ctx context.Context, r Resource, namespace string, among labels.Set, selector labels.Selector, size int,
) (found []object.Object, isSettled bool) {
	by, opts := c.shared.reader.Load(), ListOptions{Namespace: namespace, LabelSelector: among.String()}
	list := c.sharedList(ctx, by, r, opts, size, selector.String())
	if list == nil || !list.value.isComplete || !list.use(ctx, by) {
		return nil, false
	}
	for _, live := range list.value.byName {
		if selector.Matches(labelsOf(live.Map("metadata", "labels"))) {
			found = append(found, live.Copy())
		}
	}
	return found, true
}

// labelsOf is an object's labels as labels.Labels, without a copy.
type labelsOf map[string]any

func (l labelsOf) Has(key string) bool   { return l[key] != nil }
func (l labelsOf) Get(key string) string { value, _ := l.Lookup(key); return value }

func (l labelsOf) Lookup(key string) (string, bool) {
	value, has := l[key].(string)
	return value, has
}
