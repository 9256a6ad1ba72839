"""Uses concurrent confirms, a transaction and the RPC pattern through aio-pika, and prints what it sees."""

import asyncio
import sys

import aio_pika
from aio_pika.patterns import JsonRPC


async def multiply(*, x, y):
    return x * y


async def main():
    async with await aio_pika.connect_robust(host="127.0.0.1", port=int(sys.argv[1])) as connection:
        channel = await connection.channel()
        await channel.set_qos(prefetch_count=10)
        queue = await channel.declare_queue(auto_delete=True)
        publish = channel.default_exchange.publish
        await asyncio.gather(*(publish(aio_pika.Message(b"%d" % n), queue.name) for n in range(200)))

        transactional = await connection.channel(publisher_confirms=False)
        async with transactional.transaction():
            await transactional.default_exchange.publish(aio_pika.Message(b"end"), queue.name)

        total = 0
        async with queue.iterator() as messages:
            async for message in messages:
                await message.ack()
                if message.body == b"end":
                    break
                total += int(message.body)
        print("sum", total)

        rpc = await JsonRPC.create(await connection.channel())
        await rpc.register("multiply", multiply, auto_delete=True)
        print("product", await rpc.proxy.multiply(x=6, y=7))
        await rpc.close()


asyncio.run(main())
