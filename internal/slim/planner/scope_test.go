package planner

import (
	"fmt"
	"testing"
)

// layered returns a project with a rule on the names of one feature, whose files lie among others in every layer.
func layered(rule, title string) files {
	all := files{}
	text := "# " + title + "\n\nKEY\n"
	for _, layer := range []string{"Model", "Store", "View", "Route", "Job", "Form", "Menu", "Task"} {
		for _, feature := range []string{"Voucher", "Parcel", "Basket", "Rating", "Refund", "Member"} {
			names := fmt.Sprintf("`open%s%s`, `close%[1]s%[2]s`, `count%[1]s%[2]s`\n", feature, layer)
			all["src/"+layer+"/"+feature+layer+".ts"] = names
			if feature == "Voucher" {
				text += names
			}
		}
	}
	all[rule] = text
	return all
}

func TestAFeatureThatRunsThroughAllLayers(t *testing.T) {
	const vouchers, style = ".claude/rules/vouchers.md", ".claude/rules/style.md"
	checkPlaces(t, map[string]placing{
		"loads for the files that are called after it": {
			files: layered(vouchers, "Vouchers"),
			want:  want{to: vouchers, loads: "src/View/VoucherView.ts src/new/voucher_mail.ts", skips: "src/View/ParcelView.ts"},
		},
		"is not one whose concern is all over": {
			files: layered(vouchers, "Logging of vouchers"),
			want:  want{to: vouchers, loads: "src/View/ParcelView.ts"},
		},
		"may be the example for all others": {
			files: layered(style, "Style"),
			want:  want{to: style, loads: "src/View/VoucherView.ts src/View/ParcelView.ts"},
		},
	})
}
