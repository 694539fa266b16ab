"""Pictures of players, drawn from a number."""

import colorsys

_HEADS = (
    '<rect x="12" y="18" width="40" height="34" rx="9"/>',
    '<rect x="10" y="21" width="44" height="30" rx="15"/>',
    '<path d="M13 52V37a19 19 0 0 1 38 0v15z"/>',
    '<path d="M19 18h26l8 9v17l-8 8H19l-8-8V27z"/>',
)
_TOPS = (
    '<path d="M32 20v-9" stroke-width="3"/><circle cx="32" cy="10" r="3.5"/>',
    '<path d="M25 22l-5-11M39 22l5-11" stroke-width="3"/><path d="M20 11h0M44 11h0" stroke-width="6"/>',
    '<rect x="25" y="13" width="14" height="10" rx="3"/>',
    '<path d="M32 22v-6l5-3-5-4" stroke-width="3" fill="none"/>',
)
_EYES = (
    '<circle cx="24" cy="33" r="5.5"/><circle cx="40" cy="33" r="5.5"/><path d="M25 33h0M39 33h0"/>',
    '<rect x="18" y="28" width="28" height="10" rx="5"/><path d="M26 33h0M38 33h0"/>',
    '<circle cx="32" cy="32" r="7.5"/><path d="M32 32h0"/>',
    '<rect x="19" y="28" width="10" height="10" rx="2"/><circle cx="40" cy="33" r="6"/><path d="M24 33h0M40 33h0"/>',
)
_MOUTHS = ("M26 44q6 4 12 0", "M26 45h12", "M26 43v3M32 43v3M38 43v3", "M25 45l3.5-2 3.5 3 3.5-3 3.5 2")
_HUES = 18


def robot(number: int) -> str:
    number, pale, bright, dark = _palette(number)
    top, head, eyes, mouth = (parts[(number >> (2 * i)) & 3] for i, parts in enumerate((_TOPS, _HEADS, _EYES, _MOUTHS)))
    eyes = eyes.replace("<path", f'<path stroke="{dark}" stroke-width="5"')  # the pupils
    return _picture(
        pale,
        f'<g fill="{dark}" stroke="{dark}">{top}<path d="M8 33v6M56 33v6M26 60h12" stroke-width="6"/></g>'
        f'<g fill="{bright}">{head}</g>'
        f'<g fill="#fff">{eyes}</g>'
        f'<path d="{mouth}" fill="none" stroke="{dark}" stroke-width="2.5"/>',
    )


def person(number: int) -> str:
    _, pale, bright, dark = _palette(number)
    return _picture(
        pale, f'<circle cx="32" cy="25" r="11" fill="{dark}"/><path d="M12 64v-5a20 19 0 0 1 40 0v5z" fill="{bright}"/>'
    )


def _palette(number: int) -> tuple[int, str, str, str]:
    rest, hue = divmod(number, _HUES)
    shades = (
        colorsys.hls_to_rgb(hue / _HUES, light, vivid) for light, vivid in ((0.91, 0.6), (0.58, 0.62), (0.22, 0.5))
    )
    pale, bright, dark = ("#" + bytes(round(255 * part) for part in shade).hex() for shade in shades)
    return rest, pale, bright, dark


def _picture(background: str, shapes: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64" stroke-linecap="round" stroke-linejoin="round">'
        f'<rect width="64" height="64" fill="{background}"/>{shapes}</svg>'
    )
