package dev.thresh.cli.demo;

import dev.thresh.io.Frame;
import java.util.SplittableRandom;

/** Pictures drawn from formulas. Their numbers are pixels and colours, chosen for looks alone. */
final class Scenes {
  static final int WIDTH = 288;
  static final int HEIGHT = 192;

  private static final int[] CARS = {0xd8342c, 0x1c56b8, 0xf2c521};
  private static final int FACE = 32;

  /** The colour, as 0xRRGGBB, at a place. */
  private interface Shader {
    int at(int x, int y);
  }

  private Scenes() {}

  /** A tartan, which like all woven cloth has a low rank. */
  static Frame cloth() {
    return draw(Scenes::weave);
  }

  /** The same with a scribble across it and specks all over. */
  static Frame stainedCloth(SplittableRandom random) {
    return draw((x, y) -> {
      double wave = y - 25 - 0.5 * x - 20 * Math.sin(x / 14.0);
      double ring = Math.min(Math.hypot(x - 62, y - 138) - 30, Math.hypot(x - 228, y - 50) - 24);
      if (Math.abs(wave) < 2 || Math.abs(ring) < 1) {
        return 0xffffff;
      }
      return random.nextInt(10) == 0 ? random.nextInt(1 << 24) : weave(x, y);
    });
  }

  static Frame hills() {
    return draw(Scenes::landscape);
  }

  /** The same with a quarter of its samples black or white, and some dead lines. */
  static Frame damagedHills(SplittableRandom random) {
    Frame hills = draw((x, y) -> x % 67 == 40 || y % 71 == 50 ? 0 : landscape(x, y));
    for (int i = 0; i < hills.pixels().length; i++) {
      if (random.nextInt(4) == 0) {
        hills.pixels()[i] = (byte) (random.nextBoolean() ? 0 : -1);
      }
    }
    return hills;
  }

  /** One frame of a street with cars, under a light that changes, through a noisy camera. */
  static Frame street(int time, SplittableRandom random) {
    double shade = 0.1 + 0.1 * Math.sin(time / 9.0);
    return draw((x, y) -> mix(traffic(x, y, time), 0, shade + 0.02 * random.nextDouble()));
  }

  /** A small grey face of some person, lit from a side between -1 and 1. */
  static Frame face(int person, double light, SplittableRandom random) {
    var looks = new SplittableRandom(person);
    double width = looks.nextDouble(10, 15);
    double eyes = looks.nextDouble(3.5, 7.5);
    double brow = looks.nextDouble(10, 15);
    double mouth = looks.nextDouble(21, 26);
    byte[] pixels = new byte[FACE * FACE];
    for (int i = 0; i < pixels.length; i++) {
      double x = i % FACE - 15.5;
      double y = Math.floorDiv(i, FACE);
      double skin = inside(Math.hypot(x / width, (y - 16) / 15) * 8 - 8);
      double features =
          inside(Math.hypot(Math.abs(x) - eyes, y - brow) - 2)
              + inside(Math.hypot(x / 4, y - mouth) - 1.2);
      double lit = (0.2 + 0.8 * skin) * (1 - 0.7 * features) * (1 + light * x / 22);
      pixels[i] = (byte) (145 * lit + random.nextDouble(3));
    }
    return new Frame(FACE, FACE, 1, pixels);
  }

  private static int weave(int x, int y) {
    return mix(thread(x), thread(y + 20), 0.5);
  }

  private static int thread(int place) {
    int step = Math.abs(place % 96 - 48);
    return step < 3 ? 0xf2c521 : step < 20 ? 0xc0262d : step < 26 ? 0x101828 : 0x17607a;
  }

  private static int landscape(int x, int y) {
    int colour = mix(0x3a6cb4, 0xf8c890, y / 120.0);
    colour = mix(colour, 0xfaf0c8, inside((Math.hypot(x - 205, y - 58) - 20) / 3));
    int[] ridges = {0x8088b0, 0x58709a, 0x38687a, 0x265a48};
    for (int i = 0; i < ridges.length; i++) {
      double crest =
          78 + 25 * i + 13 * Math.sin(x / (37.0 + 6 * i) + 2 * i) + 4 * Math.sin(x / 13.0 + i);
      colour = mix(colour, mix(ridges[i], 0xd8c8b0, (y - crest) / 150), inside((crest - y) / 2));
    }
    return colour;
  }

  private static int road(int x, int y) {
    return y < 120 ? 0xb8b4aa : Math.abs(y - 155) < 2 && x % 40 < 22 ? 0xe8e8e0 : 0x70747c;
  }

  private static int traffic(int x, int y, int time) {
    int colour = y < 112 ? houses(x, y) : road(x, y);
    for (int car = 0; car < CARS.length; car++) {
      boolean near = car != 1;
      int middle = Math.floorMod((near ? 6 : -7) * time + 260 * car + 190, WIDTH + 72) - 36;
      double across = Math.abs(x - middle);
      double down = y - (near ? 170 : 134);
      if (Math.hypot(across - 17, down - 8) < 6) {
        colour = 0x14161a;
      } else if (across < 29 && Math.abs(down) < 8) {
        colour = CARS[car];
      } else if (down < 0 && down > -19 && across < 22 + down / 2) {
        colour = down > -17 && across < 19 + down / 2 ? 0x183040 : CARS[car];
      }
    }
    return colour;
  }

  private static int houses(int x, int y) {
    int[] walls = {0xc89070, 0xe0d0a8, 0xa8b8b0, 0xd8a898};
    int house = x / 48;
    int below = y - (16 + house * 37 % 41);
    boolean window = below % 22 > 9 && x % 16 > 4 && x % 16 < 12;
    return below < 0 ? 0xa0c8ec : window ? 0x486078 : walls[house % walls.length];
  }

  /** From 1 inside an outline to 0 outside it, over the distance of a pixel. */
  private static double inside(double distance) {
    return Math.clamp(0.5 - distance, 0, 1);
  }

  private static int mix(int from, int to, double share) {
    double part = Math.clamp(share, 0, 1);
    int mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      mixed |=
          (int) ((from >> shift & 255) * (1 - part) + (to >> shift & 255) * part + 0.5) << shift;
    }
    return mixed;
  }

  private static Frame draw(Shader shader) {
    var frame = new Frame(WIDTH, HEIGHT, 3, new byte[3 * WIDTH * HEIGHT]);
    for (int y = 0; y < HEIGHT; y++) {
      for (int x = 0; x < WIDTH; x++) {
        int colour = shader.at(x, y);
        for (int channel = 0; channel < 3; channel++) {
          frame.pixels()[3 * (y * WIDTH + x) + channel] = (byte) (colour >> (16 - 8 * channel));
        }
      }
    }
    return frame;
  }
}
