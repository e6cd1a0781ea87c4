from hypothesis import given
from hypothesis import strategies as st

from legislation.text.noise import DenoisedText


@given(st.text("αρ? \u0301\u00ad−\nx", max_size=30))
def test_denoised_offsets_map_to_same_source_characters(source):
    denoised = DenoisedText(source)
    for offset, character in enumerate(denoised.text):
        assert source[denoised.to_source_offset(offset)] == character
        assert denoised.from_source_offset(denoised.to_source_offset(offset)) == offset
    offsets = [denoised.from_source_offset(offset) for offset in range(len(source) + 1)]
    assert offsets == sorted(offsets)
    assert offsets[-1] == len(denoised.text)
