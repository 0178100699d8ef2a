"""Who plays: the error model of a person, and the tactics of the free choices."""
