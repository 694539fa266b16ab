/* Random matches of one line game on bitboards, as a peer for ours. All of its rules are constants in rules.h.
 *
 * It covers a reserve that fills the board, or a small one whose pieces then step to a neighbour on squares.
 * With BY_SHIFTS it finds a line by shifting the whole board, and otherwise by the windows through the new piece.
 */
#include <stdint.h>
#include <string.h>

#include "rules.h"

static inline uint32_t below(uint64_t *seed, uint32_t bound) {
    uint64_t bits = *seed += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (bits >> 32) * bound >> 32;
}

static inline int in_line(uint64_t own, int space) {
    uint64_t found = 0;
#if BY_SHIFTS
#pragma GCC unroll 16
    for (int d = 0; d < DIRECTIONS; d++) {
        uint64_t starts = own;
        int length = 1;
        for (; 2 * length <= LINE; length *= 2) starts &= starts >> STRIDES[d] * length;
        found |= starts & starts >> STRIDES[d] * (LINE - length) & STARTS[d];
    }
#else
    for (int i = 0; i < WINDOW_COUNT; i++) found |= !(WINDOWS[space][i] & ~own);
#endif
    return LINE && found;
}

static inline int longest_row(uint64_t own) {
    int longest = 0;
    for (int d = 0; d < DIRECTIONS; d++) {
        int length = 0;
        for (uint64_t ends = own; ends; ends = (ends & GOES_ON[d]) << STRIDES[d] & own) length++;
        if (length > longest) longest = length;
    }
    return longest;
}

/* Returns the seat that made a line, or PLAYERS. */
static inline int step(uint64_t *pieces, int seat, uint64_t *seed, int64_t *moves) {
    uint64_t history[MAX_STEPS];
    for (int steps = 0; steps < MAX_STEPS; seat = (seat + 1) % PLAYERS) {
        uint64_t taken = 0, key = seat;
        int legal[8 * PLACEMENTS], count = 0, repeated = 0;
        for (int colour = 0; colour < COLOURS; colour++) taken |= pieces[colour], key = (key ^ pieces[colour]) * 0x2545F4914F6CDD1D;
        for (uint64_t own = pieces[seat]; own; own &= own - 1)
            for (uint64_t to = NEAR[__builtin_ctzll(own)] & ~taken; to; to &= to - 1)
                legal[count++] = __builtin_ctzll(own) << 6 | __builtin_ctzll(to);
        ++*moves;
        if (!count) continue;
        int move = legal[below(seed, count)];
        pieces[seat] ^= 1ULL << (move >> 6) | 1ULL << (move & 63);
        if (in_line(pieces[seat], move & 63)) return seat;
        for (int i = 0; i < steps; i++) repeated |= history[i] == (key ^ move);
        if (repeated) break;
        history[steps++] = key ^ move;
    }
    return PLAYERS;
}

/* Counts who made the line, or had the longest row, in `ends`. Returns the moves made in all. */
int64_t play(int64_t matches, uint64_t seed, int64_t *ends) {
    int64_t moves = 0;
    while (matches--) {
        uint64_t pieces[COLOURS] = {0};
        int open[OPEN_COUNT], count = OPEN_COUNT, seat = 0, ended_by = PLAYERS;
        memcpy(open, OPEN, sizeof open);
        for (int placed = 0; placed < PLACEMENTS; placed++, seat = seat + 1 < PLAYERS ? seat + 1 : 0) {
            uint32_t drawn = below(&seed, CHOSEN ? count * COLOURS : count);
            int colour = CHOSEN ? drawn % COLOURS : COLOURS > 1 ? seat : 0, place = CHOSEN ? drawn / COLOURS : drawn;
            int space = open[place], last = open[count - 1], full = FLOOR == SPACES || space + FLOOR >= SPACES;
            open[place] = full ? last : space + FLOOR, count -= full, moves++;
            if (in_line(pieces[colour] |= 1ULL << space, space)) {
                ended_by = seat;
                break;
            }
        }
        if (STEPPING && ended_by == PLAYERS) ended_by = step(pieces, seat, &seed, &moves);
        for (int colour = 0, longest = 0; !LINE && colour < COLOURS; colour++) {
            int length = longest_row(pieces[colour]);
            if (length > longest) longest = length, ended_by = colour;
        }
        ends[ended_by]++;
    }
    return moves;
}
