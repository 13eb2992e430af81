"""Writes these samples with the formats' usual Python libraries. Run it in this folder.

Entry n of each, in row-major order, is 7 n mod 101.
"""
import h5py
import nibabel
import numpy as np
import scipy.io
import tifffile
from PIL import Image


def ramp(shape, dtype):
    return (np.arange(np.prod(shape)) * 7 % 101).reshape(shape).astype(dtype)


np.save("fortran.npy", np.asfortranarray(ramp((3, 4, 5), ">f4")))
np.savez_compressed("packed.npz", x=ramp((3, 4, 5), "f2"), note="text", times=np.arange(3))

affine = np.array([[0, 2, 0, 1], [3, 0, 0, 2], [0, 0, 4, 3], [0, 0, 0, 1.0]])
nibabel.save(nibabel.Nifti2Image(ramp((3, 4, 5), "i4"), affine), "two.nii.gz")
nibabel.save(nibabel.Nifti1Pair(ramp((3, 4, 5), "u2"), affine), "pair.hdr")
scaled = nibabel.Nifti1Image((ramp((3, 4, 5), "i2") + 10) * 2, affine)
scaled.header.set_slope_inter(0.5, -10)
nibabel.save(scaled, "scaled.nii")
noted = nibabel.Nifti1Image(ramp((3, 4, 5), "i2"), affine)
for field, value in dict(descrip="TE=30", aux_file="lut", dim_info=57, slice_code=1, slice_start=1,
                         slice_end=4, slice_duration=0.1, cal_min=2, cal_max=90).items():
    noted.header[field] = value
noted.header.set_intent("t test", (12,), name="t")
noted.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"a comment"))
nibabel.save(noted, "noted.nii")

scipy.io.savemat("plain.mat", {"x": ramp((3, 4, 5), "i2"), "y": ramp((2, 2), "f8") * 1j})
nested = {"scan": {"name": "text", "volume": ramp((3, 4, 5), "f8"), "count": 3}}
scipy.io.savemat("nested.mat", nested, do_compression=True)

with h5py.File("chunks.h5", "w") as file:
    options = dict(chunks=(2, 3, 2), compression="gzip", shuffle=True, fletcher32=True)
    file.create_dataset("group/x", data=ramp((3, 4, 5), ">i4"), **options)
    file.create_dataset("gaps", (4, 4), "f4", chunks=(2, 2), fillvalue=np.nan)[:2, :2] = 1
    file["elsewhere"] = h5py.ExternalLink("seven.mat", "x")
    file["group/loop"] = file["group"]
with h5py.File("seven.mat", "w", userblock_size=512) as file:
    file["x"] = ramp((3, 4, 5), "f4").T
    file["x"].attrs["MATLAB_class"] = np.bytes_("single")
with open("seven.mat", "r+b") as file:
    file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")

tifffile.imwrite("tiles.tif", ramp((2, 20, 18), "i2"), tile=(16, 16), compression="zlib",
                 predictor=True, byteorder=">", bigtiff=True)
tifffile.imwrite("planes.tif", np.moveaxis(ramp((4, 5, 3), "f4"), -1, 0), photometric="rgb",
                 planarconfig="separate")
tifffile.imwrite("imagej.tif", ramp((2, 3, 4, 5), "u2"), imagej=True, truncate=True,
                 metadata={"axes": "TCYX"})
tifffile.imwrite("ome.tif", ramp((2, 3, 4, 5), "u1"), ome=True, photometric="minisblack",
                 metadata={"axes": "CZYX"})
Image.fromarray(ramp((70, 80), "f4")).save("lzw.tif", compression="tiff_lzw", tiffinfo={317: 3})
Image.fromarray(ramp((4, 5, 3), "u1")).save("packbits.tif", compression="packbits")

Image.fromarray(ramp((4, 5), "u2")).save("deep.png")
Image.fromarray(ramp((4, 5, 4), "u1")).save("alpha.png")
Image.fromarray(ramp((4, 5, 3), "u1")).quantize().save("palette.png")
Image.fromarray(ramp((4, 5, 3), "u1")).save("colour.bmp")
Image.fromarray(ramp((4, 5, 3), "u1")).save("colour.ppm")
with open("plain.pgm", "w") as file:
    file.write("P2\n# a comment\n5 4\n1000\n" + " ".join(map(str, ramp((20,), "i4"))) + "\n")
