"""Documentation that the converge modules share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  manifests:
    description: Files and folders of manifests. Without any, the resources in the cluster are converged.
    type: list
    elements: str
    default: []
  namespace:
    description:
      - The only namespace to converge. Manifests that name none go into it, and one that names another is refused.
      - Without it, manifests that name none go into the namespace of the kubeconfig's context.
    type: str
  watches:
    description: The file that maps kinds to roles. By default the collection's own C(watches.yaml).
    type: path
  timeout:
    description: The timeout in seconds, counted from when a resource last had its first run or first success.
    type: float
    default: 300
"""
