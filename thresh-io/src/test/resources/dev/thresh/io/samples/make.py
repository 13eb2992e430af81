"""Writes these samples with the formats' usual Python libraries. Run it in this folder,
with HDF5 2.0 or later.

Entry n of each, in row-major order, is 7 n mod 101.
"""
import itertools
import os

import h5py
import hdf5plugin
import netCDF4
import nibabel
import numpy as np
import scipy.io
import scipy.sparse
import tifffile
from PIL import Image, ImageOps
from scipy.io.matlab import MatlabObject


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

FILTERS = dict(
    plain={}, gzip=dict(compression="gzip", shuffle=True, fletcher32=True),
    lzf=dict(compression="lzf", fletcher32=True), scaleoffset=dict(scaleoffset=0))
PLUGINS = dict(lz4=hdf5plugin.LZ4(nbytes=64), zstd=hdf5plugin.Zstd(), bitshuffle=hdf5plugin.Bitshuffle(nelems=16))
LIMITS = dict(fixed=None, roomy=(9, 20, 30), first=(None, 12, 9), last=(6, 12, None), all=(None,) * 3)
for version in ("earliest", "v110", "latest"):
    with h5py.File(f"{version}.h5", "w", libver=(version, "v110" if version == "earliest" else version)) as file:
        x = ramp((5, 6, 7), "i2")
        for name, options in (FILTERS | (PLUGINS if version == "earliest" else {})).items():
            file.create_dataset(name, data=x, chunks=(3, 6, 5), **options)
        for (name, limits), packing in itertools.product(LIMITS.items(), ("plain", "lzf")):
            file.create_dataset(f"{name}-{packing}", data=x, chunks=(2, 4, 4), maxshape=limits, **FILTERS[packing])
        file.create_dataset("single", data=x.astype(">f8"), chunks=x.shape, scaleoffset=1)
        for name in ("checksum-first", "implicit", "compact"):
            layout = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            layout.set_layout(h5py.h5d.COMPACT) if name == "compact" else layout.set_chunk((2, 4, 4))
            if name == "implicit":
                layout.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
            if name == "checksum-first":
                layout.set_fletcher32(), layout.set_shuffle(), layout.set_deflate(4)
            space = h5py.h5s.create_simple(x.shape, x.shape if name == "compact" else (9, 20, 30))
            h5py.Dataset(h5py.h5d.create(file.id, name.encode(), h5py.h5t.STD_I32LE, space, layout))[...] = x
# Indexes large enough to have pages or several levels, with most chunks unwritten.
with h5py.File("paged.h5", "w", libver="latest") as file:
    for name, length, limits in (("fixed", 3000, None), ("first", 140000, (None, 1)), ("all", 3000, (None, None))):
        file.create_dataset(name, (length, 1), "i1", chunks=(1, 1), maxshape=limits, fillvalue=-1)[-200:] = ramp((200, 1), "i1")

for name, kind in (("classic.nc", "NETCDF3_CLASSIC"), ("wide.nc", "NETCDF3_64BIT_DATA"), ("four.nc", "NETCDF4")):
    with netCDF4.Dataset(name, "w", format=kind) as file:
        file.title = "Ramp"
        for dimension, length in dict(time=None, lat=4, site=5, ends=2, letters=2).items():
            file.createDimension(dimension, length)
        file.createVariable("time", "f8", ("time",))[:] = [17067072, 17067078, 17067096]
        file["time"].units = "hours since 1-1-1 00:00:0.0"
        file.createVariable("lat", "f4", ("lat",))[:] = [0.1, 0.2, 0.3, 0.4]
        file["lat"].bounds = "lat_bounds"
        file.createVariable("lat_bounds", "f4", ("lat", "ends"))[:] = ramp((4, 2), "f4")
        file.createVariable("site", "S1", ("site", "letters"))[:] = np.array([["s", n] for n in "abcde"], "S1")
        wind = file.createVariable("wind", "i2", ("time", "lat", "site"), fill_value=-9999)
        wind.setncatts(dict(scale_factor=0.5, add_offset=10.0, units="m/s", **{f"note{n}": n for n in range(6)}))
        wind[:] = np.ma.masked_equal(ramp((3, 4, 5), "f8"), 7)
with netCDF4.Dataset("gaps.nc", "w", format="NETCDF3_CLASSIC") as file:
    file.createDimension("x", 3)
    for name, kind, values, attributes in (
            ("unwritten", "f4", [1], {}), ("listed", "f4", [1, -999.9, 5], dict(missing_value=[5, -999.9])),
            ("ranged", "i2", [1, -4, 9], dict(valid_range=np.int16([0, 8]))),
            ("unpacked_range", "i2", [2, -4, 18], dict(scale_factor=0.5, valid_range=[0.0, 8.0])),
            ("unsigned", "i1", [-127, -1, -1], dict(_Unsigned="true", missing_value=np.int8(-1), add_offset=-128.0))):
        variable = file.createVariable(name, kind, ("x",))
        variable[:len(values)] = values
        variable.setncatts(attributes)


def cells(*items):
    array = np.empty(len(items), "O")
    array[:] = items
    return array.reshape((-1, 2), order="F")


def instance(kind, **fields):
    record = np.empty((1, 1), [(name, "O") for name in fields])
    record[0, 0] = tuple(fields.values())
    return MatlabObject(record, kind)


x = ramp((2, 3, 4), "f8")
axes = dict(label=cells(np.array(["A1", "B"]), "", "", "code", "", ""), title=cells("", "", "Ex", "", "", ""),
            axisscale=cells("", np.array([[300, 300.5, 301]]), "", "", "Em", ""))
scipy.io.savemat("objects.mat", dict(
    T=instance("tensor", data=x, size=np.array([x.shape])), D=instance("dataset", data=x, userdata=np.eye(2), **axes),
    S=instance("sptensor", subs=np.eye(3), vals=np.ones(3)), E=scipy.sparse.eye(3).tocsc(), C=cells("text", x),
    R=np.array([(1,), (x,)], [("x", "O")]), small=np.eye(2)))
scipy.io.savemat("four.mat", {"x": ramp((4, 5), "f8"), "note": "text"}, format="4")
with h5py.File("objects73.mat", "w", userblock_size=512) as file:
    numbers = itertools.count()

    def store(group, name, value):
        value = np.asarray(value)
        if value.dtype == "O":
            items = [store(file.require_group("#refs#"), str(next(numbers)), item).ref for item in value.T.flat]
            kind, value = "cell", np.array(items, h5py.ref_dtype).reshape(value.T.shape).T
        elif value.dtype.kind == "U":
            kind, value = "char", np.array([[ord(c) for c in row.ljust(2)] for row in value.flat], "u2")
        else:
            kind = "double"
        group[name] = value.T
        group[name].attrs["MATLAB_class"] = np.bytes_(kind)
        return group[name]

    file.create_group("D").attrs.update(MATLAB_class=np.bytes_("dataset"), MATLAB_object_decode=2)
    for field, value in dict(data=x, userdata=np.eye(2), **axes).items():
        store(file["D"], field, value)
    store(file, "C", cells("text", x))
    store(file, "S", np.ones((6, 1))).attrs.update(MATLAB_class=np.bytes_("table"), MATLAB_object_decode=3)
with open("objects73.mat", "r+b") as file:
    file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")

x = ramp((16, 32), "i2")
geo = [(33550, "d", 3, (10, 10, 0), True), (42113, "s", 0, "7", True)]
tifffile.imwrite("sparse.tif", iter([x[:, :16], None]), shape=x.shape, dtype="i2", tile=(16, 16), byteorder=">",
                 extratags=geo, resolution=(3, 4), compression="zstd")
tifffile.imwrite("white.tif", ramp((4, 5), "u1"), photometric="miniswhite")
tifffile.imwrite("bilevel.tif", ramp((4, 5), "u1") % 2 == 1, photometric="miniswhite")
tifffile.imwrite("inks.tif", ramp((4, 5, 4), "u1"), photometric="separated")
tifffile.imwrite("palette.tif", ramp((4, 5), "u1"), colormap=ramp((3, 256), "u2") * 514)
image = ('<Image Name="{}"><Pixels DimensionOrder="XYCZT" SizeX="5" SizeY="4" SizeZ="3" SizeC="2" SizeT="1" '
         'PhysicalSizeX="0.25">{}</Pixels></Image>')
planes = "".join(f'<TiffData IFD="{c * 3 + z}" FirstZ="{z}" FirstC="{c}"/>' for z, c in np.ndindex(3, 2))
spread = "".join(f'<TiffData IFD="{6 + z}" FirstZ="{z}" FirstC="{c}"><UUID>{c}</UUID></TiffData>' for z, c in np.ndindex(3, 2))
images = image.format("shuffled", planes) + image.format("stopped", '<TiffData IFD="6" PlaneCount="3"/>') + image.format("spread", spread)
pages = np.concatenate([ramp((3, 2, 4, 5), "u1").swapaxes(0, 1).reshape(6, 4, 5), ramp((3, 4, 5), "u1")])
tifffile.imwrite("series.tif", pages, description=f'<OME UUID="1">{images}</OME>', metadata=None, photometric="minisblack")

for code in range(2, 9):
    exif = Image.Exif()
    exif[274] = code
    stored = Image.fromarray(ramp((4, 5, 3), "u1"))
    stored.getexif()[274] = {6: 8, 8: 6}.get(code, code)
    ImageOps.exif_transpose(stored).save(f"exif{code}.png", exif=exif)
Image.fromarray(np.kron(np.uint8([[0, 200]]), np.ones((8, 8), "u1"))).save("exif8.jpg", exif=exif)

for name in ("origin", "moved"):
    volume = nibabel.Spm2AnalyzeImage(ramp((3, 4, 5), "u1"), affine)
    volume.header["origin"][:3] = 2, 3, 4
    nibabel.save(volume, name + ".hdr")
os.remove("origin.mat")
