package archive

import "testing"

func TestFoldersThatAreOnlyDatesAreNoPartOfAClass(t *testing.T) {
	for path, want := range map[string]string{
		"Tax/2024": "Tax", "2024/Tax": "Tax", "Tax/2024/Receipts": "Tax/Receipts", "Tax/2023-24": "Tax", "Tax/1999-2000/Apr": "Tax",
		"Bank/2024/03": "Bank", "Bank/2024/3": "Bank", "Bank/2024/03/28": "Bank", "Bank/2024/mar": "Bank", "Bank/MARCH": "Bank",
		"Bank/2024-03": "Bank", "Bank/2024.03": "Bank", "Bank/03_2024": "Bank", "Bank/Mar 2024": "Bank", "Bank/2024/03 - March": "Bank",
		"Bank/2024/März": "Bank", "Bank/2024/10 Okt": "Bank", "Banque/2024/mars": "Banque", "Banco/Enero 2024": "Banco", "Банк/январь": "Банк",
		"銀行/2024年/3月": "銀行", "Planets/Mars": "", "Clients/Julio": "", "Maps/Mei Lin": "", "Post/2024/Out": "Post/Out",
		"VAT/2024/Q1": "VAT", "VAT/2024-Q2": "VAT", "VAT/FY24/q3": "VAT", "Exam/Q1": "",
		"Tax/1040": "", "Tax/2024 return": "", "Course/03": "", "Family/Jan": "", "Parts/2010-35": "", "Tax/2555": "",
	} {
		if want == "" {
			want = path
		}
		if got := Undated(path); got != want {
			t.Errorf("%s gives %q, want %q", path, got, want)
		}
	}
}

func TestStockNamesAreToldFromChosenOnes(t *testing.T) {
	for want, names := range map[bool][]string{
		true: {
			"Scan 2026-01-20.pdf", "scan0001 (2).pdf", "Scanned Document.pdf", "Adobe Scan 20 Jan 2026.pdf", "20260120_101532.jpg",
			"IMG_0042.JPG", "IMG-20260120-WA0001.jpg", "PXL_20260120_101532123.MP.jpg", "DSC01234.JPG", "P1010001.JPG",
			"WhatsApp Image 2026-01-20 at 10.15.32.jpeg", "SKM_C224e26012010150.pdf", "BRW3C2AF4A1B2C3_000123.pdf",
			"doc00123420260120101532.pdf", "0F8FAD5B-D9CB-469F-A165-70867728950E.heic", "2026-01-20T10-15.pdf",
			"Scan 20. März 2026.pdf", "HPSCAN_0001.pdf", "ScannedImage.pdf", "IMG_E1234.HEIC", "Capture d’écran 2026-01-20 à 10.15.32.png",
		},
		false: {"Scan tax 2026.pdf", "MRI scan.pdf", "CTscan.pdf", "P60 2025.pdf", "W2.pdf", "INV-2026-001.pdf", "km_log.pdf", "2026.01 rent", "счёт.pdf"},
	} {
		for _, name := range names {
			if IsStockName(name) != want {
				t.Errorf("%q: want %v", name, want)
			}
		}
	}
}
