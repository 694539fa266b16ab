"""A compact player as C99. It follows `inference` line by line."""

import re
import textwrap

from games.fowl.bots import inference
from games.fowl.bots.inference import CHICKENS, GOAL, INPUTS, WOLVES
from games.fowl.compact_design import FUNCTIONS, TECHNIQUES, Compact

_FILE = """\
/* {name}: a Fowl Play player made with redscience.
 * {technique} with {size} bytes of parameters. It approximates {function}.
 *
 * fowl_draw returns 1 to draw and 0 to hold. i is your score, j the opponent's and k the turn total. w wolves and
 * c chickens have been drawn since the last shuffle, this turn's included.
 * It needs no library, and a 16-bit int will do.
 */

int fowl_draw(int i, int j, int k, int w, int c);

/* On an AVR, GNU C (the default) can leave the parameters in flash. Strict ISO C copies them to RAM. */
#if defined(__FLASH) && !defined(__STRICT_ANSI__) && !defined(__cplusplus)
#define FOWL_STORAGE __flash
#else
#define FOWL_STORAGE
#endif

static const FOWL_STORAGE signed char fowl_parameters[{size}] = {{
{numbers}
}};

static int fowl_min(int a, int b)
{{
    return a < b ? a : b;
}}

static long fowl_output(const int x[{inputs}])
{{
{output}
}}

int fowl_draw(int i, int j, int k, int w, int c)
{{
    int wolves = {wolves} - w, chickens = {chickens} - c, beyond = 0, need, cards, x[{inputs}];

    if (i + k >= {goal})
        return 0;
    if (k == 0)
        return 1;
{rewind}    need = {goal} - fowl_min(i + k, {goal});
    cards = chickens + wolves;
    x[0] = 2 * need - 50;
    x[1] = 2 * ({goal} - j) - 50;
    x[2] = fowl_min(32 * (k + 1) * wolves / cards, 159) - 32;
    x[3] = fowl_min(16 * need * wolves / cards, 159) - 32;
    x[4] = fowl_min(4 * k, 151) - 24;
    x[5] = 16 * wolves - 56;
    x[6] = 2 * chickens - 42;
    return fowl_output(x) > {bar};
}}
"""
_REWIND = """\
    beyond = k - (chickens + k + wolves) / (wolves + 1);
    k -= beyond;
    chickens += beyond;
"""
_NETWORK = f"""\
    const int units = {{units}};
    long output = fowl_parameters[{inference.UNIT} * units] * {inference.OUTPUT_ONE}L;

    for (int unit = 0; unit < units; unit++) {{{{
        long total = fowl_parameters[{INPUTS} * units + unit] * {inference.INPUT_ONE};

        for (int n = 0; n < {INPUTS}; n++)
            total += fowl_parameters[n * units + unit] * x[n];
        if (total > 0)
            output += total / {inference.HIDDEN_STEP} * fowl_parameters[{INPUTS + 1} * units + unit];
    }}}}
    return output;"""
_TREE = f"""\
    int at = 0;

    while (fowl_parameters[at] >= 0) {{
        int head = fowl_parameters[at];

        if (x[head >> 4] <= fowl_parameters[at + 1])
            at += {inference.FORK};
        else
            at += (head & 15) * 256 + fowl_parameters[at + 2] + 128;
    }}
    return fowl_parameters[at] + {-inference.LEAF_ZERO};"""


def c_source(name: str, compact: Compact) -> str:
    size = len(compact.parameters)
    tree = compact.codes[0] == inference.TREE
    return _FILE.format(
        name=re.sub(r"[^A-Za-z0-9.-]", "_", name),  # nothing that a compiler could take for more than a comment
        technique=TECHNIQUES[compact.technique].label,
        function=FUNCTIONS[compact.function],
        size=size,
        numbers=textwrap.fill(
            ", ".join(map(str, compact.numbers)), 116, initial_indent="    ", subsequent_indent="    "
        ),
        output=_TREE if tree else _NETWORK.format(units=size // inference.UNIT),
        rewind=_REWIND if compact.codes[1] == inference.DRAWS else "",
        bar="beyond" if tree else f"beyond * {inference.CARD}L",
        inputs=INPUTS,
        goal=GOAL,
        chickens=CHICKENS,
        wolves=WOLVES,
    )
