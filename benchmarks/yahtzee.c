/* The game and the bot of yahtzee.py, written for speed in C. It draws the same dice, and its bot
 * takes the same decisions one by one. It has no checks, observations or rows. */

#include <stdbool.h>
#include <stdint.h>

enum { DICE = 5, FACES = 6, MAX_PLAYERS = 4, PASS = 0 };
enum { THREE_ALIKE = 6, FOUR_ALIKE, FULL_HOUSE, SMALL_STRAIGHT, LARGE_STRAIGHT, YAHTZEE, CHANCE, BOXES };
enum { UPPER_BOXES = 0x3F, ALL_BOXES = (1 << BOXES) - 1 };

static const uint64_t GOLDEN_GAMMA = 0x9E3779B97F4A7C15, TURN_STRIDE = 0xD1B54A32D192ED03;

typedef struct { int counts[FACES + 1]; } Dice; /* counts[0]: the dice that were picked up */
typedef struct { int used, upper_total, score; bool earns_bonus; } Card;

static uint64_t mix_high_bits(uint64_t word) {
  word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
  return (word ^ word >> 27) * 0x94D049BB133111EB;
}

static uint64_t derive_key(uint64_t key, uint64_t index) {
  uint64_t word = mix_high_bits(key + (index + 1) * GOLDEN_GAMMA);
  return word ^ word >> 31;
}

static void throw_dice(Dice *dice, uint64_t *position) {
  for (; dice->counts[0]; dice->counts[0]--)
    dice->counts[1 + ((mix_high_bits(*position += GOLDEN_GAMMA) >> 32) * FACES >> 32)]++;
}

static int commonest_face(const Dice *dice) {
  int best = 0;
  for (int face = 1; face <= FACES; face++) {
    int rank = dice->counts[face] << 3 | face;
    best = rank > best ? rank : best;
  }
  return best & 7;
}

static int faces_shown(const Dice *dice) {
  int bits = 0;
  for (int face = 1; face <= FACES; face++) bits |= (dice->counts[face] > 0) << face;
  return bits;
}

static int worth(const Dice *dice, int box, bool joker) {
  if (box < THREE_ALIKE) return (box + 1) * dice->counts[box + 1];
  int shown = faces_shown(dice), most = dice->counts[commonest_face(dice)], total = 0;
  int runs_of_four = shown & shown >> 1 & shown >> 2 & shown >> 3;
  for (int face = 1; face <= FACES; face++) total += face * dice->counts[face];
  switch (box) {
    case THREE_ALIKE: return most >= 3 ? total : 0;
    case FOUR_ALIKE: return most >= 4 ? total : 0;
    case FULL_HOUSE: return joker || (most == 3 && __builtin_popcount(shown) == 2) ? 25 : 0;
    case SMALL_STRAIGHT: return joker || runs_of_four ? 30 : 0;
    case LARGE_STRAIGHT: return joker || (runs_of_four & shown >> 4) ? 40 : 0;
    case YAHTZEE: return most == DICE ? 50 : 0;
    default: return total;
  }
}

/* The face of the die that the bot picks up next, or PASS. */
static int greedy_pick_up(const Dice *dice, const Card *card) {
  if (!dice->counts[0])
    for (int box = FULL_HOUSE; box <= LARGE_STRAIGHT; box++)
      if (!(card->used >> box & 1) && worth(dice, box, false)) return PASS;
  int others = faces_shown(dice) & ~(1 << commonest_face(dice));
  return others ? __builtin_ctz(others) : PASS;
}

static int greedy_box(const Dice *dice, int allowed, bool joker) {
  int best = 0, most = -1;
  for (; allowed; allowed &= allowed - 1) {
    int box = __builtin_ctz(allowed), points = worth(dice, box, joker);
    if (points > most) best = box, most = points;
  }
  return best;
}

static void take_turn(Card *card, uint64_t position) {
  Dice dice = {{DICE}};
  throw_dice(&dice, &position);
  for (int throws_left = 2; throws_left; throws_left--) {
    for (int face; (face = greedy_pick_up(&dice, card)) != PASS; dice.counts[0]++) dice.counts[face]--;
    if (!dice.counts[0]) break;
    throw_dice(&dice, &position);
  }

  int face = commonest_face(&dice), allowed = ALL_BOXES & ~card->used;
  bool joker = dice.counts[face] == DICE && card->used >> YAHTZEE & 1;
  if (joker && allowed >> (face - 1) & 1) allowed = 1 << (face - 1);
  else if (joker && allowed & ~UPPER_BOXES) allowed &= ~UPPER_BOXES;

  int box = greedy_box(&dice, allowed, joker), points = worth(&dice, box, joker);
  card->score += points + (joker && card->earns_bonus ? 100 : 0);
  if (box < THREE_ALIKE) {
    if (card->upper_total < 63 && card->upper_total + points >= 63) card->score += 35;
    card->upper_total += points;
  }
  card->earns_bonus |= box == YAHTZEE && points;
  card->used |= 1 << box;
}

/* Writes a score for each game and seat. */
void play(uint64_t seed, int64_t games, int players, int32_t *scores) {
  uint64_t seed_key = derive_key(0, seed - 1);
  for (int64_t game = 0; game < games; game++) {
    uint64_t key = derive_key(seed_key, game);
    Card cards[MAX_PLAYERS] = {0};
    for (int turn = 0; turn < BOXES * players; turn++)
      take_turn(&cards[turn % players], key + (turn + 1) * TURN_STRIDE);
    for (int seat = 0; seat < players; seat++) *scores++ = cards[seat].score;
  }
}
