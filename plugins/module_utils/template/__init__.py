"""ObjectTemplate and ClusterObjectTemplate: from sources, through a template, to outputs."""
