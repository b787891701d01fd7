package formats

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // These register their formats with image.Decode.
	_ "image/jpeg"
	_ "image/png"
	"io"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"
)

// An orientation is Exif's number for the way in which pixels are stored.
type orientation uint16

const upsideDown orientation = 3

// turned returns a picture as it is to be seen.
func turned(stored *image.Gray, o orientation) *image.Gray {
	if o < 2 || o > 8 {
		return stored
	}
	width, height := stored.Rect.Dx(), stored.Rect.Dy()
	seen := image.NewGray(image.Rect(0, 0, width, height))
	if o >= 5 {
		seen.Rect, seen.Stride = image.Rect(0, 0, height, width), height
	}
	for y := range height {
		for x, pixel := range stored.Pix[y*stored.Stride:][:width] {
			across, down := x, y
			if o == 2 || o == 3 || o == 7 || o == 8 {
				across = width - 1 - x
			}
			if o == 3 || o == 4 || o == 6 || o == 7 {
				down = height - 1 - y
			}
			if o >= 5 {
				across, down = down, across
			}
			seen.Pix[down*seen.Stride+across] = pixel
		}
	}
	return seen
}

// exifOrientation returns what a JPEG file's Exif data says, or 0. That data is
// laid out as a TIFF file, and comes before the pixels.
func exifOrientation(file spooledFile) orientation {
	head, _ := io.ReadAll(io.LimitReader(file.fromStart(), 128<<10))
	_, exif, _ := bytes.Cut(head, []byte("Exif\x00\x00"))
	if pages, _ := tiffPages(bytes.NewReader(exif)); len(pages) > 0 {
		return pages[0].orientation
	}
	return 0
}

// flattened returns a picture in grey. What is transparent becomes white or, if
// the rest is light, black.
func flattened(picture image.Image) *image.Gray {
	bounds := picture.Bounds()
	grey, op := image.NewGray(bounds), draw.Src
	if solid, ok := picture.(interface{ Opaque() bool }); !ok || !solid.Opaque() {
		var light, cover uint64
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				pixel := picture.At(x, y)
				_, _, _, alpha := pixel.RGBA()
				light, cover = light+uint64(color.Gray16Model.Convert(pixel).(color.Gray16).Y), cover+uint64(alpha)
			}
		}
		if op = draw.Over; 2*light <= cover {
			draw.Draw(grey, bounds, image.White, image.Point{}, draw.Src)
		}
	}
	draw.Draw(grey, bounds, picture, bounds.Min, op)
	return grey
}

// asPGM returns a picture as a file for Tesseract.
func asPGM(picture *image.Gray) io.Reader {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	file := fmt.Appendf(make([]byte, 0, 32+width*height), "P5\n%d %d\n255\n", width, height)
	for y := range height {
		file = append(file, picture.Pix[y*picture.Stride:][:width]...)
	}
	return bytes.NewReader(file)
}
