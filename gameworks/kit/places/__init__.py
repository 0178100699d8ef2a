"""Places, such as the towns of a map or the cells of a grid, and the pieces that stand on them."""
