"""Waiting for messages, timers and requests, on one thread.

rclpy's executor gathers every entity again for each message, which with a fleet's topics takes a millisecond.
"""

from collections.abc import Iterable
from typing import Any

from rclpy.context import Context
from rclpy.impl.implementation_singleton import rclpy_implementation

_MOST_TAKEN = 50  # of one topic at a time, so that a flood holds up nothing else


def _by_handle(entities: Iterable[Any]) -> dict[int, Any]:
    return {entity.handle.pointer: entity for entity in entities}


class Waiter:
    def __init__(
        self, context: Context, subscriptions: Iterable[Any], timers: Iterable[Any] = (), services: Iterable[Any] = ()
    ) -> None:
        self._subscriptions, self._timers, self._services = map(_by_handle, (subscriptions, timers, services))
        sizes = len(self._subscriptions), 0, len(self._timers), 0, len(self._services), 0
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

    def wait(self, timeout: float) -> None:
        """Until something is ready, or for that many seconds. Then call back for all that is."""
        waits = self._set
        waits.clear_entities()
        for add, handle in self._entries:
            add(handle)
        waits.wait(max(int(timeout * 1e9), 0))
        for key in waits.get_ready_entities("subscription"):
            subscription = self._subscriptions[key]
            for _ in range(_MOST_TAKEN):
                try:
                    taken = subscription.handle.take_message(subscription.msg_type, subscription.raw)
                except UnicodeDecodeError:  # a string that is not UTF-8
                    continue
                if taken is None:
                    break
                subscription.callback(taken[0])
        for key in waits.get_ready_entities("service") if self._services else ():
            service = self._services[key]
            request, header = service.handle.service_take_request(service.srv_type.Request) or (None, None)
            if header is not None:
                service.send_response(service.callback(request, service.srv_type.Response()), header)
        for key in waits.get_ready_entities("timer") if self._timers else ():
            timer = self._timers[key]
            if not timer.is_canceled():
                timer.handle.call_timer()
                timer.callback()

    def close(self) -> None:
        self._entries.clear()
        self._set.destroy_when_not_in_use()
