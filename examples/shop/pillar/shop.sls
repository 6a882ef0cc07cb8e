shop:
  greeting: Welcome to the shop
  image: localhost/busybox:1

# Make the Pods of the namespace "shop" into Salt targets.
resources:
  kubernetes:
    managed_by: minion1
    kinds: [pod]
    namespaces: [shop]
