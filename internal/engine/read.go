package engine

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	// listFrom is the number of objects of one kind and namespace from which
	// one list is cheaper than a request for each.
	listFrom = 5
	// A list is cut off at listFactor times that number plus listSlack, so that
	// a few objects among very many others do not pay for them all.
	listFactor, listSlack = 3, 50
)

type shelf struct {
	resource  kube.Resource
	namespace string
}

// read fetches the items' live objects.
func (s *set) read(ctx context.Context, items []*item) error {
	shelves := map[shelf][]*item{}
	// openers has an item for each list.
	var openers, unknown []*item
	for _, it := range items {
		if it.live, it.isRead = s.Known[it.Ref]; it.isRead {
			continue
		}
		unknown = append(unknown, it)
		if shelves[it.shelf()] = append(shelves[it.shelf()], it); len(shelves[it.shelf()]) == listFrom {
			openers = append(openers, it)
		}
	}
	s.Known = nil // a second read is for news
	isSingle := func(it *item) bool { return len(shelves[it.shelf()]) < listFrom }
	err := s.each(ctx, append(openers, filter(unknown, isSingle)...), func(ctx context.Context, it *item) error {
		if isSingle(it) {
			return s.get(ctx, it)
		}
		return s.list(ctx, shelves[it.shelf()])
	})
	if err != nil {
		return err
	}
	return s.each(ctx, filter(unknown, func(it *item) bool { return !it.isRead && !isSingle(it) }), s.get)
}

func (it *item) shelf() shelf { return shelf{it.resource, it.Ref.Namespace} }

// list reads the items of one shelf as far as it can. Listing may be forbidden
// where getting is not, so only an outage is an error.
func (s *set) list(ctx context.Context, items []*item) error {
	at := items[0].shelf()
	page, complete, err := s.client.FirstPage(ctx, at.resource, at.namespace, listFactor*len(items)+listSlack)
	if kube.IsOutage(err) {
		return err
	}
	byName := make(map[string]object.Object, len(page))
	for _, live := range page {
		byName[live.Ref().Name] = live
	}
	for _, it := range items {
		it.live = byName[it.Ref.Name]
		it.isRead = complete || it.live != nil
		s.client.Secrets().Learn(it.live)
	}
	return nil
}

func (s *set) get(ctx context.Context, it *item) (err error) {
	it.live, err = s.client.Get(ctx, it.resource, it.Ref)
	return err
}
