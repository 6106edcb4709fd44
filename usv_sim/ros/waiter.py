"""Waiting for messages, timers and requests, on one thread.

rclpy's executor gathers every entity again for each message, which with a fleet's topics takes a millisecond.
"""

import time
from collections.abc import Callable, Iterable
from typing import Any

from rclpy.context import Context
from rclpy.impl.implementation_singleton import rclpy_implementation

_UNUSED_PERIOD = 0.05  # s
_MOST_TAKEN = 50  # of one topic at a time, so that a flood holds up nothing else


def _by_handle(entities: Iterable[Any]) -> dict[int, Any]:
    return {entity.handle.pointer: entity for entity in entities}


class Waiter:
    def __init__(
        self, context: Context, subscriptions: Iterable[Any], timers: Iterable[Any] = (), services: Iterable[Any] = ()
    ) -> None:
        self._subscriptions, self._timers, self._services = map(_by_handle, (subscriptions, timers, services))
        sizes = len(self._subscriptions), 1, len(self._timers), 0, len(self._services), 0
        self._set = waits = rclpy_implementation.WaitSet(*sizes, context.handle)
        self._entries = [
            (add, entity.handle)
            for add, entities in (
                (waits.add_subscription, self._subscriptions),
                (waits.add_timer, self._timers),
                (waits.add_service, self._services),
            )
            for entity in entities.values()
        ]

    def wait(self, timeout: float, before_serving: Callable[[], object] = lambda: None) -> list[Any]:
        """Until something is ready, or for that many seconds. Then call back for all that is, and list it."""
        if not self._entries:
            time.sleep(max(timeout, 0.0))
            return []
        waits = self._set
        waits.clear_entities()
        for add, handle in self._entries:
            add(handle)
        waits.wait(max(int(timeout * 1e9), 0))
        heard = [self._subscriptions[key] for key in waits.get_ready_entities("subscription")]
        asked = [self._services[key] for key in waits.get_ready_entities("service")] if self._services else []
        for subscription in heard:
            for _ in range(_MOST_TAKEN):
                try:
                    taken = subscription.handle.take_message(subscription.msg_type, subscription.raw)
                except UnicodeDecodeError:  # a string that is not UTF-8
                    continue
                if taken is None:
                    break
                subscription.callback(taken[0])
        for service in asked:
            before_serving()
            request, header = service.handle.service_take_request(service.srv_type.Request) or (None, None)
            if header is not None:
                service.send_response(service.callback(request, service.srv_type.Response()), header)
        for key in waits.get_ready_entities("timer") if self._timers else ():
            timer = self._timers[key]
            if not timer.is_canceled():
                timer.handle.call_timer()
                timer.callback()
        return heard + asked

    def close(self) -> None:
        self._entries.clear()
        self._set.destroy_when_not_in_use()


class TieredWaiter:
    """A wait costs in proportion to its entities, and most topics and services are never used. So those are looked at
    only now and then, until their first use, and before any request, which may count on a message sent before it.
    """

    def __init__(self, nodes: list[Any]) -> None:
        self._context, self._timers = nodes[0].context, [timer for node in nodes for timer in node.timers]
        self._subscriptions = [item for node in nodes for item in node.subscriptions]
        self._services = [item for node in nodes for item in node.services]
        self._used: set[Any] = set()
        self._found: list[Any] = []
        self._looked = 0.0
        self._sort()

    def _sort(self) -> None:
        def chosen(entities: list[Any], is_used: bool) -> list[Any]:
            return [entity for entity in entities if (entity in self._used) == is_used]

        self._hot = Waiter(self._context, chosen(self._subscriptions, True), self._timers, chosen(self._services, True))
        self._cold = Waiter(self._context, chosen(self._subscriptions, False), (), chosen(self._services, False))

    def _look_at_unused(self) -> None:
        self._looked = time.monotonic()
        self._found += self._cold.wait(0.0)

    def wait(self, timeout: float) -> None:
        self._hot.wait(min(timeout, self._looked + _UNUSED_PERIOD - time.monotonic()), self._look_at_unused)
        if time.monotonic() >= self._looked + _UNUSED_PERIOD:
            self._look_at_unused()
        if self._found:
            self._used.update(self._found)
            self._found.clear()
            self.close()
            self._sort()

    def close(self) -> None:
        self._hot.close()
        self._cold.close()
