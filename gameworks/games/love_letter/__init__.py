"""Love Letter, by Seiji Kanai."""
