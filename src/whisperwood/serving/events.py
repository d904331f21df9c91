"""Splitting a response into server-sent events, if it has any."""

from collections.abc import AsyncGenerator, AsyncIterator

from whisperwood.serving.exchange import NoReplyError

_MAX_ANSWER_BYTES = 4 * 2**20
# Each token of a streamed answer comes in an event of a few hundred bytes.
_MAX_STREAM_BYTES = 32 * 2**20


class Received:
    """`rest` is whatever was no event. From a server that does not stream, that is the whole answer."""

    def __init__(self, *, streams: bool) -> None:
        self._streams = streams
        self._rest = bytearray()

    @property
    def rest(self) -> bytes:
        return bytes(self._rest)

    async def events(self, chunks: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
        async for line in self._lines(chunks):
            field, _, data = line.partition(b":")
            if not (self._streams and field in (b"data", b"error")):
                self._rest += line + b"\n"
            elif (data := data.strip()) == b"[DONE]":
                return
            elif data:
                # Older builds of llama.cpp report a fault in a field of its own.
                yield data if field == b"data" else b'{"error":%b}' % data

    async def _lines(self, chunks: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
        total, unfinished = 0, b""
        async for chunk in chunks:
            total, unfinished = total + len(chunk), unfinished + chunk
            if len(self._rest) + len(unfinished) > _MAX_ANSWER_BYTES or total > _MAX_STREAM_BYTES:
                raise NoReplyError("server", "the answer is larger than 4 MB")
            *lines, unfinished = unfinished.split(b"\n")
            for line in lines:
                yield line
        yield unfinished
