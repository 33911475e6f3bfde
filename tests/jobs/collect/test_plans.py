"""Saving a batch must cost the same in an index of any size."""

import re

from bot.jobs.collect.recording import save_seen
from bot.sources.github import Depth
from tests.builders import seen


async def test_saving_a_batch_reads_no_table_from_end_to_end(ctx):
    scanned = []

    def explaining(method, explain):
        async def explained(sql, parameters=()):
            for *_, step in await explain(f"EXPLAIN QUERY PLAN {sql}", parameters):
                scanned.extend(re.findall(r"^SCAN (polling|repos|names|snapshots|facts|polls)\b", step))
            return await method(sql, parameters)

        return explained

    async with ctx.db.transaction() as tx:
        tx.run, tx.all = explaining(tx.run, tx.all), explaining(tx.all, tx.all)
        await save_seen(tx, [seen("example/a", ctx.clock.now(), 5)], Depth.FACTS)
    assert scanned == []
