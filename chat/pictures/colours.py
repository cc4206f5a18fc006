"""Says in an ICC profile what a picture's colours mean, because JPEG and WebP have no other way to say it.

A PNG may give a gamma and chromaticities instead. PNG, HEIC and AVIF may give code points of ITU-T H.273.
"""

import math
import re
import struct
from collections.abc import Callable, Sequence

from PIL import Image

_Curve = Callable[[float], float]
_Vector = Sequence[float]

# Each has the x and y of white, red, green and blue.
_SRGB = (0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
_PRIMARIES = {
    9: (0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),  # BT.2020
    11: (0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # DCI-P3
    12: (0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # Display P3
}
_PNG_CODES = re.compile(rb"\0\0\0\x04cICP(.)(.)", re.DOTALL)
_D50 = (0.9642, 1.0, 0.8249)
_BRADFORD = ((0.8951, -0.7502, 0.0389), (0.2664, 1.7135, -0.0685), (-0.1614, 0.0367, 1.0296))  # by column


def _srgb(value: float) -> float:
    return value / 12.92 if value <= 0.04045 else math.pow((value + 0.055) / 1.055, 2.4)


def _pq(value: float) -> float:
    root = math.pow(value, 1 / 78.84375)
    nits = 10_000 * math.pow(max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 16384 / 2610)
    return _without_highlights(nits)


def _hlg(value: float) -> float:
    scene = value**2 / 3 if value <= 0.5 else (math.exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return _without_highlights(1000 * math.pow(scene, 1.2))


def _without_highlights(nits: float) -> float:
    """Paper is 203 nits in an HDR picture. Light near and above that is pressed into what a screen shows."""
    light = nits / 203
    return light if light <= 0.5 else 1 - 0.25 / light


def _power(exponent: float) -> _Curve:
    return lambda value: math.pow(value, exponent)


_CURVES = {4: _power(2.2), 5: _power(2.8), 8: _power(1), 16: _pq, 18: _hlg}


def gamma_of(image: Image.Image, content: bytes) -> float | None:
    """Returns a PNG's gamma, unless something that ranks higher says what its colours mean."""
    if "gamma" not in image.info or "srgb" in image.info or image.info.get("icc_profile"):
        return None
    return None if _PNG_CODES.search(content) else float(image.info["gamma"])


def without_gamma(image: Image.Image, gamma: float) -> Image.Image:
    """Gives the pixels sRGB's curve. Under another, scaling and compression lighten the dark parts."""
    lights = [math.pow(value / 255, 1 / gamma) for value in range(256)]
    levels = [12.92 * light if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055 for light in lights]
    table = [round(255 * level) for level in levels]
    return image.point(
        [value for band in image.getbands() for value in (range(256) if band == "A" else table)]
    )


def profile_of(image: Image.Image, content: bytes) -> bytes | None:
    """Returns None for sRGB. A PNG's gamma is left to `without_gamma`."""
    if image.format == "PNG" and (codes := _PNG_CODES.search(content)):
        return _from_codes(ord(codes[1]), ord(codes[2]))
    if profile := image.info.get("icc_profile"):
        return bytes(profile)
    if nclx := image.info.get("nclx_profile"):
        return _from_codes(nclx["color_primaries"], nclx["transfer_characteristics"])
    # Pillow does not pass on an AVIF's code points.
    if image.format == "AVIF" and (codes := re.search(rb"colrnclx\0(.)\0(.)", content, re.DOTALL)):
        return _from_codes(ord(codes[1]), ord(codes[2]))
    if not gamma_of(image, content) or "chromaticity" not in image.info:
        return None
    try:
        return _profile(image.info["chromaticity"], _srgb)
    except (ArithmeticError, ValueError, struct.error):  # Viewers ignore impossible chromaticities too.
        return None


def _from_codes(primaries: int, transfer: int) -> bytes | None:
    if primaries not in _PRIMARIES and transfer not in _CURVES:
        return None
    return _profile(_PRIMARIES.get(primaries, _SRGB), _CURVES.get(transfer, _srgb))


def _profile(primaries: _Vector, curve: _Curve) -> bytes:
    """Pillow can make no profile but sRGB, so this writes a display profile of ICC version 2."""
    steps = struct.pack(">4s4xI256H", b"curv", 256, *(round(65535 * curve(n / 255)) for n in range(256)))
    red, green, blue = map(_xyz_tag, _colorants(primaries))
    tags = {b"desc": struct.pack(">4s4xI84s", b"desc", 4, b"RGB"), b"cprt": b"text" + bytes(8)}
    tags |= {b"wtpt": _xyz_tag(_D50), b"rXYZ": red, b"gXYZ": green, b"bXYZ": blue}
    tags |= dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], steps)
    table, offset = b"", 132 + 12 * len(tags)
    for name, tag in tags.items():
        table += struct.pack(">4sII", name, offset, len(tag))
        offset += len(tag)
    header = struct.pack(
        ">I4xI12s12x4s28x12s48xI", offset, 0x02100000, b"mntrRGB XYZ ", b"acsp", tags[b"wtpt"][8:], len(tags)
    )
    return header + table + b"".join(tags.values())


def _xyz_tag(colour: _Vector) -> bytes:
    return struct.pack(">4s4x3i", b"XYZ ", *(round(part * 65536) for part in colour))


def _colorants(primaries: _Vector) -> list[_Vector]:
    """Returns full red, green and blue in XYZ, adapted to the white of D50."""
    white, *colours = [
        (x / y, 1, (1 - x - y) / y) for x, y in zip(primaries[::2], primaries[1::2], strict=True)
    ]
    gains = [new / old for new, old in zip(_mix(_BRADFORD, _D50), _mix(_BRADFORD, white), strict=True)]
    return [
        _unmix(
            _BRADFORD,
            [share * gain * cone for gain, cone in zip(gains, _mix(_BRADFORD, colour), strict=True)],
        )
        for colour, share in zip(colours, _unmix(colours, white), strict=True)
    ]


def _mix(columns: Sequence[_Vector], shares: _Vector) -> _Vector:
    return [sum(columns[n][row] * shares[n] for n in range(3)) for row in range(3)]


def _unmix(columns: Sequence[_Vector], mixed: _Vector) -> _Vector:
    """Undoes `_mix`, by Cramer's rule."""
    return [_determinant(*columns[:n], mixed, *columns[n + 1 :]) / _determinant(*columns) for n in range(3)]


def _determinant(*columns: _Vector) -> float:
    a, b, c = columns
    return sum(a[n] * (b[n - 2] * c[n - 1] - b[n - 1] * c[n - 2]) for n in range(3))
