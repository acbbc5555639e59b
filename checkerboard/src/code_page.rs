//! CheckerBoard's text, which is in the system's code page.

#[cfg(windows)]
mod system {
    use std::ptr::{null, null_mut};

    const SYSTEM_CODE_PAGE: u32 = 0;

    unsafe extern "system" {
        fn MultiByteToWideChar(
            page: u32,
            flags: u32,
            from: *const u8,
            length: i32,
            to: *mut u16,
            room: i32,
        ) -> i32;
        fn WideCharToMultiByte(
            page: u32,
            flags: u32,
            from: *const u16,
            length: i32,
            to: *mut u8,
            room: i32,
            substitute: *const u8,
            is_substituted: *mut i32,
        ) -> i32;
    }

    pub(crate) fn decode(bytes: &[u8]) -> String {
        let (mut wide, length) = (vec![0; bytes.len()], bytes.len() as i32);
        // SAFETY: both buffers have the length that is passed.
        let written = unsafe {
            MultiByteToWideChar(
                SYSTEM_CODE_PAGE,
                0,
                bytes.as_ptr(),
                length,
                wide.as_mut_ptr(),
                length,
            )
        };
        String::from_utf16_lossy(&wide[..written as usize])
    }

    pub(crate) fn encode(text: &str) -> Vec<u8> {
        let wide = Vec::from_iter(text.encode_utf16());
        let mut bytes = vec![0; 4 * wide.len()];
        // SAFETY: both buffers have the length that is passed, and the null pointers are optional.
        let written = unsafe {
            let (from, to) = (wide.as_ptr(), bytes.as_mut_ptr());
            WideCharToMultiByte(
                SYSTEM_CODE_PAGE,
                0,
                from,
                wide.len() as i32,
                to,
                bytes.len() as i32,
                null(),
                null_mut(),
            )
        };
        bytes.truncate(written as usize);
        bytes
    }
}

/// Other systems use UTF-8.
#[cfg(not(windows))]
mod system {
    pub(crate) fn decode(bytes: &[u8]) -> String {
        String::from_utf8_lossy(bytes).into()
    }

    pub(crate) fn encode(text: &str) -> Vec<u8> {
        text.into()
    }
}

pub(crate) use system::{decode, encode};
