"""`spec.forEach`: one template, rendered once for each member. Each member succeeds or fails alone."""
