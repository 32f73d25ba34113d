"""Where the feet are on the board."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field


class Feet(BaseModel):
    """The feet are at equal distances from the board's middle line, so a tape measure can find the place again."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    #: Between the middles of the heels.
    apart_cm: Annotated[float, Field(ge=6, le=40)] = 20
    #: From the board's back edge to the heels.
    from_back_cm: Annotated[float, Field(ge=0, le=15)] = 3
    #: How far each foot points outwards.
    turned_out_degrees: Annotated[float, Field(ge=0, le=40)] = 10

    @property
    def text(self) -> str:
        return (
            f"heels {self.apart_cm:g} cm apart and {self.from_back_cm:g} cm from the back edge, "
            f"toes {self.turned_out_degrees:g}° out"
        )
