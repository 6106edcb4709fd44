"""From intent to actuator orders: the helm, the autopilot, routes, and the loop that runs them with the physics."""
