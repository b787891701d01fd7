"""Prints what TestNamedModelsCutEveryCharacterAsTheLibraryDoes expects.

It needs: pip install tokenizers==0.22.2 huggingface_hub
"""

import zlib

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

for name in ("all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"):
    tokenizer = Tokenizer.from_file(hf_hub_download(f"sentence-transformers/{name}", "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    crc = 0
    for code in [*range(0xD800), *range(0xE000, 0x32400), *range(0xE0000, 0xE0200), 0xF0000, 0x10FFFF]:
        ids = tokenizer.encode(f"a{chr(code)}b \u00b2{chr(code)} {chr(code)}\u0301").ids
        crc = zlib.crc32(b"".join(i.to_bytes(4, "little") for i in ids), crc)
    print(name, hex(crc))
