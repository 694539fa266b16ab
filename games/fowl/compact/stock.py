"""The compact players that come with redscience. Training each design again gives the same parameters.

A strength is the exact chance of beating Optimal, averaged over both seats. Tests hold these to the evaluator.
"""

from typing import NamedTuple

from games.fowl.compact_design import Compact, Design

MAX_SCORE_STRENGTH = 0.459305


class Stock(NamedTuple):
    design: Design
    strength: float
    parameters: str  # in hexadecimal

    @property
    def compact(self) -> Compact:
        return self.design.compact(bytes.fromhex(self.parameters))


STOCK_COMPACTS = {
    "Fowl-Tiny": Stock(
        Design("network", "policy", size=64, seed=1),
        0.490847,
        "4305f70934034dff2d1dcfe427848b2400fe95e703e0010084f509d866394006c3821fffb34cfc47fb0af209121723fc165a1a728159"
        "ccde0bfbf73309061400",
    ),
    "Fowl-Small": Stock(
        Design("network", "policy", size=1024, seed=1),
        0.499176,
        "f5001d41f0e0162df70b1830c2f728341ffc48f849a7263fd3faf61103cc3e11f403b40510f5fb0b10172933f61b511b1d28d72d02e5"
        "1802130920fa1cc5670bff45f91310280365fb0e7762ff182c20162205301cd90e191826e367227019e63ae92a0121ec0e0c32511e07"
        "1f163a094f1c12f030df1f141fe3f4098c4000dde400cd251ad6520ba82b440011ff5901e0ea0cf6fbd42ffb34f6428f273519d2dfe5"
        "1f8c94fffdf500aafe42fdf84ef510eaf0fd0e19fcd4e5ef06eabbfcc996d31c6907b5f6d4df2bf5ee12d9e9f7f214ba5ff0fa0707f7"
        "fcaec2e400431400f2b7221cf01f07d61319f9ff8efd1bdf04fbce8815f5fa0d85f8fc28fdd9191ffb090810010a060fbb1782280012"
        "03252603e8bef11ac5ef05e4f5a714ff8c068b27fc85d4e410defdc30482f02d12fa000e2c380af89203ef18ccdceec28310261dc52b"
        "82070d2cdc048104e215f92990d91cd8fae4ed99ebebd69300f5f51e03eceef3eceff9eba7e907fcf705ed001381ffa4030112a1f520"
        "d8170eefbb1eec0218f8d40cf11794e300d501c403f90dd2ec850316e5f1e803e304f1b3cd00f0e4080bd3b7fbf7c003b6f7ebf90ef9"
        "d9fa05c3102707ea0506fa0cfdf4eee5e4ff24e6d103406f01b8f1eb0e1544171b04df1b40e4402a3947e133fd81eb27a6f904e1f0f8"
        "93ef1624721ea812111796d60050261f290b37f0e571f4cc3701097a4ef10387254ff41c031d8c330827d1371326b390091f3ffb0619"
        "65d349f4f9febab818282bdef490d9b8471d0cf35feff652d64aefe206fdf30a1b04f2c711d708fef184ff010e333937ff1c361993c0"
        "01f6210cef174b180b4200424f0b2b2f270c13051c13167028f23ae59ff61f4623ecd9fe3e771a1e2b01ff512acc2672321bb45b17ff"
        "fbb20e2a0299040e322ba47f0d001b4d640568062b1df706ee03ede45f01f035dbf711fc01db0c27daf57aff1a16fb07281100f6cc0a"
        "d906fdef14fec91230281d11fcffeffd32fa5a06370531fe12ec33f5caf110a03101b5f7fc13ef3c12272fd1eee2fffcfb9cfcda1de3"
        "042840981e07ee36f9140815e4d827e4090323d8361df5111bf5031c0221b83d0bda11c9aabb4e859ddcd984c995a7a2cfdfb793a51d"
        "9acecdf5e6d010c48a88a3b7a3c1c89ea6978f278db781159f1aa69d83c1a693861288ef1df2b6b0ab39495e9f829c70d1c1e1aa5f1a"
        "d6eab02b84bb92d7afb3cce2a29dfbccdb928158e1ef8cdf25e19beae3c19bc7dfe1c3d6b2a2e4c8f20004f548e8fcff610235140604"
        "02004bdef200fcf91001fc08031897087f00f30006fa5bebf4e012f60d0a0c02f5170302260cf2e009f0051bee050cf017007f1a2213"
        "fffc00110b17e810b4220d1cfe061bf4cae901f9110be9e40b051bfcbcf807cd001305fe1efa00fffc00d4fbe5fc",
    ),
}
