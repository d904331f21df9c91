"""How the teacher talks: in the scripted voices, but seldom twice in the same words."""

from whisperwood.minds.voices import Phrasebook
from whisperwood.support.files import packaged_toml

VARIED = Phrasebook(
    packaged_toml("training/speech/market.toml"), packaged_toml("training/speech/answers.toml")
)
