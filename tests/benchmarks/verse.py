"""Time the verse checker. Usage: python tests/benchmarks/verse.py; exit 1 if a target is missed.

The poems are the demo game's. Each is checked in many altered copies, so that no cache can answer for a whole poem.
"""

import random
import subprocess
import sys
import tempfile
import time
import tomllib
from importlib.resources import files

from fengyun.engine.prosody import check_post

COPIES = 2000
TARGETS = {"诗 a second": 1000, "titled 词 a second": 600}
LOAD_SECONDS = 0.15
COLD = """
import dataclasses, enum, pathlib, re, sys, time, typing
start = time.process_time()
from fengyun.engine.prosody import check_post
imported = time.process_time()
for post in sys.argv[1:]:
    check_post(post)
print(imported - start, time.process_time() - imported)
"""


def demo_posts():
    groups = tomllib.loads(files("fengyun.templates").joinpath("demo/poems.toml").read_text(encoding="utf-8"))
    posts = [f"{poem['title']}\n{poem['text']}" for poems in groups.values() for poem in poems]
    shi = [post for post in posts if check_post(post).poems[0].book == "平水韵"]
    return shi, [post for post in posts if post not in shi]


def altered(posts):
    """Copies with one character of the text replaced."""
    chance = random.Random(0)
    glyphs = [glyph for glyph in "".join(posts) if glyph.isalpha()]
    for post in chance.choices(posts, k=COPIES):
        at = chance.choice([at for at in range(post.index("\n"), len(post)) if post[at].isalpha()])
        yield post[:at] + chance.choice(glyphs) + post[at + 1 :]


def rate(posts):
    start = time.process_time()
    for post in posts:
        check_post(post)
    return len(posts) / (time.process_time() - start)


def cold(*posts):
    """Seconds to import, and then to check the first posts, in a new process: the best of five."""
    with tempfile.TemporaryDirectory() as compiled:  # an installed program runs from compiled files
        command = [sys.executable, "-E", "-X", f"pycache_prefix={compiled}", "-c", COLD, *posts]
        runs = [subprocess.check_output(command, text=True).split() for _ in range(5)]
    return [min(map(float, times)) for times in zip(*runs, strict=True)]


def main():
    shi, ci = demo_posts()
    missed = False
    for (name, target), posts in zip(TARGETS.items(), (shi, ci), strict=True):
        measured = rate(list(altered(posts)))
        print(f"{measured:7.0f} {name} (target {target})")
        missed |= measured < target
    importing, loading = cold(shi[0], ci[0])
    print(f"{importing:7.3f} s to import")
    print(f"{loading:7.3f} s to load every table and check a 诗 and a 词 (target {LOAD_SECONDS})")
    return missed or loading > LOAD_SECONDS


if __name__ == "__main__":
    sys.exit(main())
