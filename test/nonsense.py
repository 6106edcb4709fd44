"""Bad messages for a soak."""

import importlib
import math
import random

from geometry_msgs.msg import PoseStamped

from usv_sim.ros.messages import LATCHED


def nonsense(node, seed=0):
    """Each turn publishes a message on something that our nodes listen to, with any value in any field."""
    chance = random.Random(seed)
    numbers = [math.nan, math.inf, -math.inf, 1e300, -1e30, 0.0, 1.0, -0.5]
    texts = [
        "",
        "{",
        "[]",
        "null",
        "map",
        "propeller",
        '{"kind": "dropout", "at": NaN}',
        '{"wind": 3}',
        '{"add": {"a": {}}}',
        "[" * 5000,
    ]

    def spoil(message):
        for name, kind in message.get_fields_and_field_types().items():
            size = chance.randrange(4)
            if kind in ("double", "string"):
                setattr(message, name, chance.choice(numbers if kind == "double" else texts))
            elif kind in ("sequence<double>", "sequence<float>", "sequence<string>"):
                setattr(
                    message,
                    name,
                    chance.choices(texts if "string" in kind else [n for n in numbers if n != 1e300], k=size),
                )
            elif kind == "sequence<geometry_msgs/PoseStamped>":
                setattr(message, name, [spoil(PoseStamped()) for _ in range(size)])
            elif hasattr(getattr(message, name), "get_fields_and_field_types"):
                spoil(getattr(message, name))
        return message

    publishers = []
    for topic, (kind, *_) in node.get_topic_names_and_types():
        if any(end.node_name != node.get_name() for end in node.get_subscriptions_info_by_topic(topic)):
            package, _, name = kind.split("/")
            publishers.append(
                node.create_publisher(getattr(importlib.import_module(f"{package}.msg"), name), topic, LATCHED)
            )
    try:
        while True:
            publisher = chance.choice(publishers)
            yield publisher.publish(spoil(publisher.msg_type()))
    finally:
        for publisher in publishers:
            node.destroy_publisher(publisher)
