package keep

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"time"

	"github.com/klauspost/compress/zstd"

	"skein/internal/harness/decode"
	"skein/internal/safefile"
)

// A packed copy is zstd frames, one for each time that the original was seen to
// have grown. Each is followed by a trailer, which zstd tools skip.
const packedSuffix = ".kept.zst"

// trailer tells what the original was when the copy was last brought up to date.
type trailer struct {
	Magic, Length  uint32
	Size, Modified int64
	Seal           uint64
}

const (
	skippableMagic = 0x184D2A50
	trailerSize    = 32
)

// readTrailer returns the zero trailer if the copy is missing or was cut off.
func readTrailer(path string) (t trailer) {
	file, err := os.Open(path)
	if err != nil {
		return t
	}
	defer file.Close()
	if _, err := file.Seek(-trailerSize, io.SeekEnd); err != nil || binary.Read(file, binary.LittleEndian, &t) != nil || t.Magic != skippableMagic {
		return trailer{}
	}
	return t
}

// pack brings a copy up to date. Of an original that only grew it packs only the new part.
func pack(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return err
	}
	was := readTrailer(to)
	now := trailer{skippableMagic, trailerSize - 8, info.Size(), info.ModTime().UnixNano(), decode.Seal(from, info.Size())}
	if was == now {
		return nil
	}
	if was.Seal == 0 || was.Size >= now.Size || was.Seal != decode.Seal(from, was.Size) {
		return safefile.Stream(to, func(out io.Writer) error { return addFrame(out, original, 0, now) })
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(addFrame(out, original, was.Size, now), out.Close())
}

func addFrame(out io.Writer, original *os.File, from int64, t trailer) error {
	packer, err := zstd.NewWriter(out, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return err
	}
	_, err = io.Copy(packer, io.NewSectionReader(original, from, t.Size-from))
	if err = errors.Join(err, packer.Close()); err != nil {
		return err
	}
	return binary.Write(out, binary.LittleEndian, t)
}

// unpack writes out the original. A last frame that was cut off costs only what it held.
func unpack(from, to string) error {
	input, err := decode.Part{Path: from, Length: -1}.Open()
	if err != nil {
		return err
	}
	defer input.Close()
	t := readTrailer(from)
	err = safefile.Stream(to, func(out io.Writer) error {
		if _, err := io.Copy(out, input); !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		return nil
	})
	if err != nil || t.Modified == 0 {
		return err
	}
	return os.Chtimes(to, time.Time{}, time.Unix(0, t.Modified))
}
