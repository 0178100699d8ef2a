"""The squares, decisions, actions and events."""

from gameworks.kit import Names, Seat, named

MIN_PLAYERS, MAX_PLAYERS = 3, 7
MAX_SQUARES = 256
MAX_FACES = 20
MAX_NICKNAMES = 100
WILD_PIPS = 6
HAND_SIZE = 6
LONGEST_ROUND = 200
TICKS, TICK_MS = 250, 10


class Square(Names):
    SQUARE = named(MAX_SQUARES)


class Object(Names):
    CATS = named()
    ROCKETS = named()
    BEARS = named()
    BICYCLES = named()


OBJECTS = tuple(Object)
THEMES = ("fair", "holiday")


class Colour(Names):
    BLUE = named()
    YELLOW = named()
    RED = named()
    GREEN = named()
    ORANGE = named()
    START = named()


# As components, the five colours keep their numbers, and the nickname cards come next.
NICKNAME_CARDS = Colour.START


class Decision(Names):
    PIPS = named(text="How far the pawn goes on a wild roll.")
    WATCH = named(text="Whether to grab a monkey as the pawn moves, and how fast.")
    ANSWER = named(text="Answering a question on a yellow square.")
    ASK = named(text="Whom to ask next on a yellow square.")
    QUESTION = named(text="Putting that question without a slip.")
    COMMAND = named(text="What the conductor calls on a red square.")
    FOLLOW = named(text="Following that call.")
    GRAB = named(text="Grabbing a monkey when the conductor calls for it.")
    RECITE = named(text="Saying the list again on a green square.")
    ADD = named(text="Whether to add a plain item to the list, or an embellished one.")
    NAME = named(text="Who gets a nickname on an orange square.")


class Action(Names):
    TICK = named(TICKS)  # first, so that a grab's action is its own time
    HOLD = named()
    PIPS = named(WILD_PIPS, first=1)
    SEAT = named(MAX_PLAYERS, of=Seat)
    CORRECT = named()
    WRONG = named()
    # Errors of speech, in the order of their causes
    NO_MONKEY = named()
    NO_OWN_NAME = named()
    WRONG_COUNT = named()
    SLIP = named()
    WRONG_NAME = named()
    REPEAT = named()
    # Commands, in the order of the errors that they bring about
    CONCERT = named()
    CONCERT_FEINT = named()
    BARE = named()
    BARE_MONKEY = named(text='{seat} calls "Singe!"')
    MONKEY = named(text='{seat} calls "Concert de singe!"')
    PLAIN = named()
    EMBELLISHED = named()


class Cause(Names):
    """Why a seat gets a token."""

    SLOW = named(text="{seat} is left without a monkey. Blackout!")
    FALSE_GRAB = named(text="{seat} grabbed too early: the square is not blue. Blackout!")
    NO_MONKEY = named(text="{seat} answers without taking a monkey. Blackout!")
    NO_OWN_NAME = named(text="{seat} forgets to say their own name. Blackout!")
    WRONG_COUNT = named(text="{seat} adds up wrongly. Blackout!")
    SLIP = named(text="{seat} trips over the words. Blackout!")
    WRONG_NAME = named(text="{seat} gets the name wrong. Blackout!")
    REPEAT = named(text="{seat} asks someone who has already answered instead. Blackout!")
    MISSED_SWITCH = named(text="{seat} fails to switch. Blackout!")
    COPIED_GESTURE = named(text="{seat} copies the gesture. Blackout!")
    FALSE_SWITCH = named(text='{seat} switches, though nobody said "concert". Blackout!')
    FALSE_MONKEY = named(text='{seat} snatches a monkey, though nobody said "concert". Blackout!')
    SLOW_CONCERT = named(text="{seat} finds no monkey left to play. Blackout!")
    FORGOT = named(text="{seat} forgets {item}. Blackout!")


class Event(Cause):
    PARDON = named(text="{seat} uses up a pardon, and takes no token.")
    PLACE = named(text="{seat} sets out the monkeys, one of them within easy reach.")
    ROLL = named(text="{seat} rolls {pips}.")
    WILD = named(text="{seat} rolls the wild and calls {pips}.")
    GRAB = named(text="{seat} goes for a monkey after {ms} ms.")
    LAND = named(text="The pawn stops on square {square}: {colour}.")
    ADD_UP = named(text="{seat} has {cards} of {objects} to add up.")
    ANSWER = named(text="{seat} takes a monkey, says their name and gives the count: {count}.")
    ASK = named(text="{seat} turns to {other}.")
    LAST_MONKEY = named(text="That was the last monkey: the questions end without a fault.")
    CONCERT = named(text='{seat} calls "Concert de {instrument}!"')
    FEINT = named(text='{seat} calls "Concert de {instrument}!" but mimes something else.')
    BARE = named(text='{seat} calls just "{instrument}!"')
    OPEN_LIST = named(text="{seat} starts a list for {outing}.")
    ADD = named(text="{seat} gets it right and adds {item}.")
    EMBELLISH = named(text="{seat} gets it right and adds {item}, with a detail and a gesture.")
    GIVE_UP = named(text="Nobody will be caught out, and the round is called off.")
    NAME = named(text="{seat} picks {other} for a nickname.")
    NICKNAME = named(text='{seat} takes a nickname card and becomes "{nickname}".')
    NO_NICKNAME = named(text="No nickname card is left.")
    TOKEN = named(text="{seat} takes a token, and now has {held}.")
