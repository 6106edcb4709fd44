/* MuJoCo has no water. This native callback floats one free body on four springs, with drag. */
#include <math.h>
#include <mujoco/mujoco.h>

void float_boat(const mjModel *model, mjData *data) {
  const mjtNum *turn = data->xmat + 9, *velocity = data->qvel;
  static const double linear[6] = {50, 200, 1000, 600, 1200, 400}, square[6] = {40, 150, 0, 0, 0, 400};
  double body[6], load[6], lift = 0;
  (void)model;

  for (int i = 0; i < 3; i++) {
    body[i] = turn[i] * velocity[0] + turn[3 + i] * velocity[1] + turn[6 + i] * velocity[2];
    body[3 + i] = velocity[3 + i];
  }
  for (int i = 0; i < 6; i++) load[i] = -body[i] * (linear[i] + square[i] * fabs(body[i]));
  for (int x = -1; x <= 1; x += 2) {
    for (int y = -1; y <= 1; y += 2) {
      double wet = 0.2 - data->xpos[5] - x * turn[6] - y * turn[7];
      double force = 0.5 * 1025 * 9.81 * (wet < 0 ? 0 : wet > 0.4 ? 0.4 : wet);
      lift += force;
      load[3] += force * y * turn[8];
      load[4] -= force * x * turn[8];
      load[5] += force * (x * turn[7] - y * turn[6]);
    }
  }
  for (int i = 0; i < 3; i++) {
    data->qfrc_passive[i] += turn[3 * i] * load[0] + turn[3 * i + 1] * load[1] + turn[3 * i + 2] * load[2];
    data->qfrc_passive[3 + i] += load[3 + i];
  }
  data->qfrc_passive[2] += lift;
}
