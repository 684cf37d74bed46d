"""A participant written against framasi.Client. Usage: python client.py URL STUDY"""

import asyncio
import random
import sys

import framasi


async def play(url, study):
    async with framasi.Client(url, strategy="coin") as client:
        await client.contract(study)
        async for news in client:
            if news["type"] == "state" and news["question"] and news["choice"] is None:
                try:
                    await client.act(news, random.choice(news["question"]["options"]))
                except framasi.Refusal as refusal:
                    print(f"Turn {news['turn']}: {refusal}")
            elif news["type"] == "ended" and news["threads_left"]:
                await client.contract(study)
            elif news["type"] == "done":
                print(f"Earned {news['money']}")


asyncio.run(play(*sys.argv[1:]))
