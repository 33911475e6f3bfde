"""What a click on a button or menu does, and who sees the answer."""

from bot.actions.clicks import answer
from bot.chat.replies import Interaction, reply


async def answer_click(interaction: Interaction, action: str, chosen: str | None) -> None:
    ctx = interaction.client.ctx
    # A public message is everyone's, so it never changes. A menu that opens something leaves its list alone.
    own = interaction.message is not None and interaction.message.flags.ephemeral
    in_place = own and action.partition(":")[0] not in ("open", "topic")
    await reply(
        interaction, answer(ctx, action, chosen, interaction.guild_id), "in place" if in_place else "private"
    )
