"""ChatterBot, with its default logic. It reads a language, pairs and conversations as JSON, and prints its replies."""

import json
import sys

from chatterbot import ChatBot
from chatterbot.conversation import Statement
from chatterbot.tagging import LowercaseTagger, PosLemmaTagger

language, pairs, conversations = json.load(sys.stdin)
tagger = PosLemmaTagger if language == "en" else LowercaseTagger
bot = ChatBot("peer", read_only=True, database_uri=None, tagger=tagger)

# What its ListTrainer stores for each pair, tagged in one batch.
texts = list({text: None for pair in pairs for text in pair})
index = dict(zip(texts, bot.tagger.get_text_index_string(texts), strict=True))
bot.storage.create_many(
    [
        Statement(reply, message, search_text=index[reply], search_in_response_to=index[message])
        for message, reply in pairs
    ]
)
print(json.dumps([[bot.get_response(message).text for message in messages] for messages in conversations]))
