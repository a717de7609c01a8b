# Each report's picture. tests/render has what the formats do for all tools.

load ../common
load helpers

@test "a table names the unknown time and the running state" {
	cleanly tc-freqhist -f table -r idle -c state,pct --no-header "$POWER/cpus.txt"
	assert_line --index 0 --regexp '^unknown +10 █+'
	assert_line --index 1 --regexp '^running +20 █+'
	assert_line --index 2 --regexp '^ +0 +70 (█){20}$'
}

@test "every chart is well formed, and has a title and axes with units" {
	while IFS='|' read -r options title x y; do
		for format in svg html; do
			# shellcheck disable=SC2086 # a list of words
			tc-freqhist -q -r $options -o chart.$format "$ROOT/examples/samples/thermal.txt"
			xmllint --noout chart.$format
			for text in "$title" "$x" "$y"; do
				assert grep -qF ">$text</text>" chart.$format
			done
		done
	done <<-END
		freq|Time at each frequency|Frequency (MHz)|Share of the window (%)
		freq --bins 20|Time at each frequency|Frequency (MHz)|Share of the window (%)
		idle|Time in each idle state|Idle state|Share of the window (%)
		summary|Time under a thermal cap|Mean over time (MHz)|Share of the window (%)
		series|Frequency over time|Time (s)|Frequency (MHz)
		load|Load over time|Time (s)|Normalised load (%)
		temp|Temperature over time|Time (s)|Temperature (°C)
		temp --bins 30|Time at each temperature|Temperature (°C)|Share of the window (%)
	END
}

@test "a frequency that never changes is a line to the window's end" {
	head -n 4 "$POWER/cpus.txt" >trace.txt
	tail -n 1 "$POWER/cpus.txt" >>trace.txt
	cleanly tc-freqhist -r series -f svg trace.txt
	# The area is 852 wide, and the line starts a fifth of the way along it.
	assert_output --regexp 'd="M170 [0-9]+h0H852"'
}

@test "markup in a name stays text" {
	name='<script>&]]></svg>'
	sed 's|pwm-fan|<script>\&]]></svg>|' "$POWER/devices.txt" >trace.txt
	for options in "--group=$name=0" -rcooling; do
		for format in svg html; do
			tc-freqhist "$options" -o chart.$format trace.txt
			assert_equal "$(xmllint --xpath 'count(//*[name() = "script"])' chart.$format)" 0
			xmllint --xpath 'string(/)' chart.$format | grep -qF "$name"
		done
	done
}

@test "128 CPUs each get a panel, within 1 MB" {
	changes 200000 128 30011 >trace.txt
	for options in '' '--bins 20'; do
		# shellcheck disable=SC2086 # a list of words
		tc-freqhist $options -o chart.html trace.txt
		assert_equal "$(grep -oE '>cpu[0-9]+ cpufreq<' chart.html | wc -l)" 128
		assert [ "$(wc -c <chart.html)" -lt 1000000 ]
	done
}
