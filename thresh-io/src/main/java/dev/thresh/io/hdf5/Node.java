package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.format.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A group or a dataset, as the messages of its object header describe it. */
public final class Node {
  private static final int SHARED = 0x02;
  private static final int HAS_CREATION_ORDER = 0x04;
  private static final int HAS_PHASE_CHANGE = 0x10;
  private static final int HAS_TIMES = 0x20;
  private static final int SOFT_LINK_ENTRY = 2;

  private record Entry(int code, boolean shared, Cursor body) {}

  private final Hdf5File file;
  private final long address;
  private final List<Entry> entries = new ArrayList<>();

  Node(Hdf5File file, long address) {
    this.file = file;
    this.address = address;
    Cursor head = file.head(address, "");
    boolean old = !head.fork().text(4).equals("OHDR");
    int flags = 0;
    if (old) {
      if (head.u8() != 1) {
        throw Reading.damaged("an object is not where it should be");
      }
      head.skip(7);
      list(file.block(address + 16, head.u32(), ""), true, 0);
    } else {
      head.skip(5);
      flags = head.u8();
      head.skip(((flags & HAS_TIMES) != 0 ? 16 : 0) + ((flags & HAS_PHASE_CHANGE) != 0 ? 4 : 0));
      long size = head.unsigned(1 << (flags & 3));
      Cursor first = file.checked(address, head.position() + size, "");
      first.skip(head.position());
      list(first, false, flags);
    }
    Set<Long> seen = new HashSet<>();
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).code == Message.CONTINUATION) {
        long at = file.address(entries.get(i).body);
        long size = file.length(entries.get(i).body);
        if (!seen.add(at)) {
          throw Reading.damaged("a header forms a loop");
        }
        list(old ? file.block(at, size, "") : file.checked(at, size - 4, "OCHK"), old, flags);
      }
    }
  }

  private void list(Cursor block, boolean old, int flags) {
    int unused = old ? 3 : (flags & HAS_CREATION_ORDER) != 0 ? 2 : 0;
    int codeSize = old ? 2 : 1;
    while (block.remaining() >= codeSize + 3 + unused) {
      int code = (int) block.unsigned(codeSize);
      int size = block.u16();
      boolean shared = (block.u8() & SHARED) != 0;
      block.skip(unused);
      entries.add(new Entry(code, shared, block.take(size)));
    }
  }

  /** What references to it hold. */
  public long address() {
    return address;
  }

  /** Its array, unless it is a group or a named type. */
  public Optional<Dataset> dataset() {
    return message(Message.LAYOUT) == null
        ? Optional.empty()
        : Optional.of(new Dataset(file, this));
  }

  /** The addresses of its members by name. Soft and external links are left out. */
  public Map<String, Long> members() {
    Map<String, Long> members = new LinkedHashMap<>();
    Cursor table = message(Message.SYMBOL_TABLE);
    if (table != null) {
      listSymbols(file.address(table), file.address(table), members);
    }
    for (Cursor link : all(Message.LINK, Message.LINK_INFO)) {
      link.skip(1);
      int flags = link.u8();
      boolean hard = (flags & 0x08) == 0 || link.u8() == 0;
      // The creation order and the character set.
      link.skip(((flags & 0x04) != 0 ? Long.BYTES : 0) + ((flags & 0x10) != 0 ? 1 : 0));
      String name = link.text(link.unsigned(1 << (flags & 3)));
      if (hard) {
        members.put(name, file.address(link));
      }
    }
    return members;
  }

  private void listSymbols(long tree, long heap, Map<String, Long> members) {
    Cursor head = file.head(heap, "HEAP");
    head.skip(4);
    long size = file.length(head);
    head.skip(file.lengthSize);
    Cursor names = file.block(file.address(head), size, "");
    int entrySize = file.lengthSize + file.offsetSize + 24;
    BTrees.version1(
        file,
        tree,
        file.lengthSize,
        record -> {
          record.skip(file.lengthSize);
          long at = file.address(record);
          Cursor start = file.block(at, Long.BYTES, "SNOD");
          start.skip(2);
          Cursor symbols = file.block(at + Long.BYTES, (long) start.u16() * entrySize, "");
          while (symbols.remaining() > 0) {
            Cursor symbol = symbols.take(entrySize);
            Cursor name = names.fork();
            name.skip(file.length(symbol));
            long target = file.address(symbol);
            if (symbol.u32() != SOFT_LINK_ENTRY) {
              members.put(name.text(name.remaining()), target);
            }
          }
        });
  }

  /** Its attributes that hold numbers, text or references. */
  public Map<String, Values> attributes() {
    Map<String, Values> attributes = new LinkedHashMap<>();
    for (Cursor message : all(Message.ATTRIBUTE, Message.ATTRIBUTE_INFO)) {
      int version = message.u8();
      boolean sharedType = (message.u8() & 1) != 0 && version > 1;
      int[] sizes = {message.u16(), message.u16(), message.u16()};
      message.skip(version == 3 ? 1 : 0);
      Cursor[] parts = new Cursor[sizes.length];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = message.take(sizes[i]);
        message.skip(version == 1 ? Math.floorMod(-sizes[i], Long.BYTES) : 0);
      }
      Datatype type = Datatype.read(sharedType ? committed(parts[1]) : parts[1]);
      Values values = type.decode(file, message, Dataspace.read(file, parts[2]).size());
      if (values != null) {
        attributes.put(parts[0].text(sizes[0]), values);
      }
    }
    return attributes;
  }

  /** The first message of a kind. */
  @Nullable Cursor message(int code) {
    for (Entry entry : entries) {
      if (entry.code == code) {
        return content(entry);
      }
    }
    return null;
  }

  /** The links or attributes, whether they are in the header or in the heap that it names. */
  private List<Cursor> all(int code, int infoCode) {
    List<Cursor> found = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.code == code) {
        found.add(content(entry));
      }
    }
    Cursor info = message(infoCode);
    if (info == null) {
      return found;
    }
    boolean links = code == Message.LINK;
    info.skip(1);
    info.skip((info.u8() & 1) == 0 ? 0 : links ? Long.BYTES : Short.BYTES);
    long at = file.address(info);
    if (at != Hdf5File.UNDEFINED) {
      var heap = new FractalHeap(file, at);
      BTrees.version2(
          file,
          file.address(info),
          record -> {
            // A link's record starts with the hash of its name.
            record.skip(links ? Integer.BYTES : 0);
            found.add(heap.object(record.take(links ? record.remaining() : Long.BYTES)));
          });
    }
    return found;
  }

  private Cursor content(Entry entry) {
    return entry.shared ? committed(entry.body.fork()) : entry.body.fork();
  }

  /** The named type that a shared message points to. */
  private Cursor committed(Cursor pointer) {
    int version = pointer.u8();
    if (pointer.u8() == 1 && version == 3) {
      throw Unsupported.hdf5("a table of shared messages");
    }
    pointer.skip(version == 1 ? 6 + file.lengthSize : 0);
    for (Entry entry : file.node(file.address(pointer)).entries) {
      if (entry.code == Message.DATATYPE && !entry.shared) {
        return entry.body;
      }
    }
    throw Reading.damaged("a named type is missing");
  }
}
