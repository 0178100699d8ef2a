import gameworks as gw


def moment(*hands, deck="handmaid priest countess baron guard", muted=(), **fields):
    """Seat 0 has drawn, and is to play. The deck is given from its top."""
    game = gw.game("love_letter", len(hands), {"muted": muted})
    return gw.scenario(game, hand=[h.split() for h in hands], deck=deck.split()[::-1], **fields)
