"""Resources, and the bags that hold them."""
