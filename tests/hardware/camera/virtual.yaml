# libcamera's virtual cameras. scan.c writes their pictures.
"virtual-0":
  supported_formats:
  - {width: 400, height: 300, frame_rates: [30]}
  frames: {path: "/tmp/frames/0/"}
  model: "Lower"
"virtual-1":
  supported_formats:
  - {width: 320, height: 240, frame_rates: [30]}
  frames: {path: "/tmp/frames/1/"}
  model: "Upper"
