package encoder

// A pin fixes what a short name stands for.
type pin struct {
	name, repo, revision string
	checksum             string            // checked at each opening
	sha256               map[string]string // checked once, as each file is downloaded
}

func pins() []pin {
	return []pin{{
		name:     "english",
		repo:     "sentence-transformers/all-MiniLM-L6-v2",
		revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		checksum: "1-171566ca78368153f3fe1087f96a9113",
		sha256: map[string]string{
			configFile:    "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
			modulesFile:   "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf",
			poolingFile:   "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
			sentenceFile:  "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7",
			tokenizerFile: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
			weightsFile:   "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
		},
	}, {
		name:     "multilingual",
		repo:     "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
		revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
		checksum: "1-8be3b092b1190b2267da8acafa71b711",
		sha256: map[string]string{
			configFile:    "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
			modulesFile:   "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460",
			poolingFile:   "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
			sentenceFile:  "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
			tokenizerFile: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
			weightsFile:   "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
		},
	}}
}
