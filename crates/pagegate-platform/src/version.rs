use std::fmt;

/// A stable release's number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (mut numbers, mut place) = ([0u32; 3], 0);
        for byte in text.bytes() {
            match byte {
                b'0'..=b'9' => {
                    numbers[place] =
                        numbers[place].checked_mul(10)?.checked_add(u32::from(byte - b'0'))?
                }
                b'.' if place < 2 => place += 1,
                _ => return None,
            }
        }
        (place == 2).then_some(Self(numbers[0], numbers[1], numbers[2]))
    }

    /// The lowest and the highest version that an address may get by this name. npm's ranges are
    /// read as far as pages use them: `3`, `3.1`, `3.x`, `^3.1.0`, `~3.1.0` and `latest`.
    pub(crate) fn range(name: &str) -> Option<(Self, Self)> {
        let digits = name.trim_start_matches(['^', '~', 'v']);
        let given = digits.split('.').take_while(|it| !matches!(*it, "" | "x" | "*" | "latest"));
        let given = given.map(|number| number.parse().ok()).collect::<Option<Vec<u32>>>()?;
        let fixed = match name.chars().next() {
            Some('^') => given.iter().position(|&number| number > 0).map_or(3, |at| at + 1),
            Some('~') => 2,
            _ => 3,
        };
        let filled = |kept: usize, rest: u32| {
            let at =
                |index: usize| given.get(index).filter(|_| index < kept).map_or(rest, |it| *it);
            Self(at(0), at(1), at(2))
        };
        (given.len() <= 3).then(|| (filled(3, 0), filled(fixed, u32::MAX)))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_read_as_npm_reads_it() {
        const ANY: u32 = u32::MAX;
        for (name, lowest, highest) in [
            ("1.4.0", Version(1, 4, 0), Version(1, 4, 0)),
            ("0.150", Version(0, 150, 0), Version(0, 150, ANY)),
            ("18", Version(18, 0, 0), Version(18, ANY, ANY)),
            ("3.x", Version(3, 0, 0), Version(3, ANY, ANY)),
            ("^1.4.1", Version(1, 4, 1), Version(1, ANY, ANY)),
            ("^0.128.0", Version(0, 128, 0), Version(0, 128, ANY)),
            ("~1.4.1", Version(1, 4, 1), Version(1, 4, ANY)),
            ("latest", Version(0, 0, 0), Version(ANY, ANY, ANY)),
        ] {
            assert_eq!(Version::range(name), Some((lowest, highest)), "{name}");
        }
        assert_eq!(["r128", "2.0.0-beta.1", "next"].map(Version::range), [None; 3]);
    }
}
