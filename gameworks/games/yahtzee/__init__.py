"""Yahtzee: five dice, three rolls, and thirteen boxes to fill."""
